# Model-written: the lists that Home Assistant would fill in for its own templates.
language: en
lists:
  area: {values: [kitchen, bedroom, snug, living room, garage]}
  floor: {values: [upstairs, ground floor]}
  name:
    values:
      - {in: desk lamp, out: desk lamp, context: {domain: light}}
      - {in: ceiling fan, out: ceiling fan, context: {domain: fan}}
      - {in: tv, out: tv, context: {domain: media_player}}
      - {in: front door, out: front door, context: {domain: lock}}
      - {in: blinds, out: blinds, context: {domain: cover}}
      - {in: kettle, out: kettle, context: {domain: switch}}
      - {in: thermostat, out: thermostat, context: {domain: climate}}
      - {in: rover, out: rover, context: {domain: vacuum}}
      - {in: party, out: party, context: {domain: scene}}
      - {in: chores, out: chores, context: {domain: todo}}
      - {in: main valve, out: main valve, context: {domain: valve}}
      - {in: alice, out: alice, context: {domain: person}}
      - {in: bedtime, out: bedtime, context: {domain: script}}
      - {in: outside temperature, out: outside temperature, context: {domain: sensor}}
