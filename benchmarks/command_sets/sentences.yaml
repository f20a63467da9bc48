# Model-written, in the manner of Home Assistant's custom sentences.
language: en
skip_words: [please, can you]
expansion_rules:
  turn: (turn|switch)
  area: "[the] {area}"
  name: "[the|my] {name}"
  lights: (light[s]|lamp[s])
intents:
  HassTurnOn:
    data:
      - sentences: ["<turn> on <area> <lights>", "<turn> [the] <lights> on in <area>", "<area> <lights> on"]
        slots: {domain: light}
      - sentences: ["<turn> on <area> fan[s]", "start [the] fan[s] in <area>"]
        slots: {domain: fan}
      - sentences: ["<turn> (on;<name>)", "activate <name>"]
  HassTurnOff:
    data:
      - sentences: ["<turn> off <area> <lights>", "<turn> [the] <lights> off in <area>", "<area> <lights> (off|out)"]
        slots: {domain: light}
      - sentences: ["<turn> off <area> fan[s]", "stop [the] fan[s] in <area>"]
        slots: {domain: fan}
      - sentences: ["<turn> (off;<name>)", "deactivate <name>"]
  HassLightSet:
    data:
      - sentences:
          - "(set|change) <area> [<lights>] [brightness] to {brightness}[%| percent]"
          - "(set|change) <area> brightness to [the] {level:brightness}"
          - "(make|turn) <area> <lights> {color}"
  HassGetState:
    data:
      - sentences: ["is <name> {state}", "are [the|any] <lights> {state} in <area>"]
  HassClimateSetTemperature:
    data:
      - sentences: ["set [the] (temperature|thermostat) [in <area>] to {temperature} [degrees]"]
  HassSetVolumeRelative:
    data:
      - sentences: ["[turn [the]] volume up by {step_up:step}", "[turn [the]] volume down by {step_down:step}"]
  HassStartTimer:
    data:
      - sentences: ["(set|start) [a] timer for {minutes} minute[s]", "timer for {hours} hour[s] [and] {minutes} minute[s]"]
  HassShoppingListAddItem:
    data:
      - sentences: ["(add|put) {item} (to|on) [the|my] [shopping] list"]
lists:
  area:
    values:
      - kitchen
      - bedroom
      - guest bedroom
      - {in: "(lounge|(living|sitting) room)", out: living_room}
      - hall
      - upstairs landing
      - garage
      - conservatory
      - snug
      - ottilie's room
      - boot room
      - pantry
      - workshop
      - en suite
  name:
    values: [telly, kettle, lava lamp, bedroom heater, hifi, towel rail, pond pump, dehumidifier, xbox, fairy lights,
      electric blanket, 3d printer, car charger, immersion heater, coffee machine, sonos, extractor, hot tub]
  color:
    values: [red, green, blue, white, warm white, purple, orange]
  state:
    values: [{in: "(on|running)", out: "on"}, {in: "off", out: "off"}]
  level:
    values: [{in: "(max[imum]|highest)", out: 100}, {in: "(min[imum]|lowest)", out: 1}]
  brightness: {range: {from: 0, to: 100, step: 10}}
  temperature: {range: {from: 15, to: 25}}
  step_up: {range: {from: 1, to: 20}}
  step_down: {range: {from: 1, to: 20, multiplier: -1}}
  item: {wildcard: true}
  minutes: {range: {from: 1, to: 59}}
  hours: {range: {from: 1, to: 6}}
