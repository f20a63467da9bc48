"""Rows from Home Assistant's sentence templates. `hassil` parses them, and this draws from them."""

import random
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..commands.slots import MULTIPLIER, VARIANT, Lists
from ..errors import InputError, extra
from ..learning.examples import Example, Place
from ..learning.swapping import any_words
from ..prediction import Entity

with extra("voice"):
    from hassil import expression as parts
    from hassil.errors import HassilError
    from hassil.intents import IntentData, Intents, RangeSlotList, TextSlotList, WildcardSlotList
    from hassil.numbers import get_rbnf_engine
    from hassil.parse_expression import ParseExpressionError
    from hassil.parser import ParseError
    from hassil.sample import sample_expression
    from hassil.util import check_excluded_context, check_required_context, merge_dict

SENTENCES, MOST_EACH, FEWEST_EACH = 3000, 80, 8  # in all, and from each template
WORDINGS = 200  # of one value in a list, and the most numbers of a range that are listed in words
LONGEST = 1000  # parts of one sentence
# Home Assistant fills these lists itself. Without them, any words are learned in their place.
STAND_INS = {
    "area": "kitchen|bedroom|living room|hall|bathroom|office|garage|dining room|garden|basement"
    "|guest room|porch|study|nursery|utility room|master bedroom",
    "floor": "upstairs|downstairs|ground floor|first floor|top floor|attic",
    "name": "desk lamp|ceiling fan|tv|coffee maker|front door|heater|reading light|speaker|kettle"
    "|blinds|dishwasher|christmas tree|air purifier|garage door|night light|thermostat",
}
Piece = tuple[str, str | None]  # some words, and their slot


def sample(
    documents: dict[str, Any], notes: list[str], seed: int = 0
) -> tuple[list[Example], Lists]:
    """`documents` are by file. They are merged, as one may hold the lists and rules of another."""
    merged: dict[str, Any] = {"language": "en", "intents": {}}
    for document in documents.values():
        merge_dict(merged, {key: value for key, value in document.items() if value is not None})
    first, *others = documents
    name = f"{first} (with {len(others)} more)" if others else first
    try:
        sampler = _Sampler(Intents.from_dict(merged), name, seed)
        rows = list(sampler.rows())
    except (HassilError, ParseError, ParseExpressionError, AssertionError) as error:
        raise InputError(f"{name} has a template that hassil can't read: {error}") from None
    except RecursionError:
        raise InputError(f"{name} has a rule that refers to itself.") from None
    notes.append(f"Drew {len(rows):,} sentences from {sampler.templates:,} template(s).")
    notes += (
        f"The list {{{missing}}} is not given, so its values are returned as they are said."
        for missing in sorted(sampler.missing)
    )
    return rows, sampler.lists


class _Sampler:
    def __init__(self, intents: Intents, file: str, seed: int) -> None:
        self._intents, self._file, self._chance = intents, file, random.Random(seed)
        self._wordings: dict[int, list[tuple[str, Any, Any]]] = {}
        self._slots: dict[tuple[int, str], str] = {}
        self.lists: Lists = {}
        self.missing: set[str] = set()
        self._blocks = [(name, data) for name, x in intents.intents.items() for data in x.data]
        self.templates = sum(len(data.sentences) for _, data in self._blocks)

    def rows(self) -> Iterator[Example]:
        each = min(max(SENTENCES // max(self.templates, 1), FEWEST_EACH), MOST_EACH)
        templates = ((name, data, x) for name, data in self._blocks for x in data.sentences)
        for number, (name, data, template) in enumerate(templates, 1):
            found: dict[str, list[Entity]] = {}
            for _ in range(4 * each):
                if len(found) < each:
                    text, entities = self._sentence(template.expression, data)
                    found.setdefault(text, entities)
            place = Place(self._file, number)
            yield from (Example(text, [name], place, None, found[text]) for text in found if text)

    def _sentence(self, template: Any, data: IntentData) -> tuple[str, list[Entity]]:
        fixed, chance = dict(data.slots), self._chance
        pieces = list(islice(self._pieces(template, data, fixed), LONGEST))
        if self._intents.skip_words and chance.random() < 0.15:
            skipped = f" {chance.choice(self._intents.skip_words)} ", None
            pieces.insert(chance.choice([0, len(pieces)]), skipped)
        text, entities = "", []
        for words, slot in pieces:
            if slot and words:
                entities.append(Entity(slot, None, words, len(text), len(text) + len(words)))
            words = re.sub(r"\s+", " ", words)
            text += words.lstrip() if text[-1:] in ("", " ") else words
        text = text.rstrip()
        return text, entities + [Entity(n, v, "", len(text), len(text)) for n, v in fixed.items()]

    def _pieces(self, part: Any, data: IntentData, fixed: dict[str, Any]) -> Iterator[Piece]:
        if isinstance(part, parts.TextChunk):
            yield part.original_text, None
        elif isinstance(part, parts.ListReference):
            listed = self._list(part, data)
            slot = self._slot(listed, part)
            said = " ".join(self._value(listed, part.list_name, slot, data, fixed).split())
            yield part.prefix or "", None
            yield said, None if part.is_capture else slot
            yield part.suffix or "", None
        elif isinstance(part, parts.RuleReference):
            rules = self._intents.expansion_rules | data.expansion_rules
            if part.rule_name not in rules:
                raise self._lacks(f"the rule <{part.rule_name}>", "expansion_rules")
            yield from self._pieces(rules[part.rule_name].expression, data, fixed)
        else:
            items = part.items
            if isinstance(part, parts.Alternative):
                items = [self._chance.choice(items)]
            elif isinstance(part, parts.Permutation):
                items = self._chance.sample(items, len(items))
            for item in items:
                yield from self._pieces(item, data, fixed)

    def _list(self, reference: Any, data: IntentData) -> Any:
        name = reference.list_name
        if reference.is_inline_range:
            return RangeSlotList(name, *reference.get_inline_range())
        return data.slot_lists.get(name) or self._intents.slot_lists.get(name)

    def _slot(self, listed: Any, reference: Any) -> str:
        """Two lists may fill one slot, yet give a word different values. Each is then a variant."""
        slot = reference.slot_name
        if not isinstance(listed, TextSlotList):
            return str(slot)
        if (id(listed), slot) not in self._slots:
            own, name, number = {said: value for said, value, _ in self._worded(listed)}, slot, 1
            while any(self.lists.get(name, {}).get(said, x) != x for said, x in own.items()):
                name = f"{slot}{VARIANT}{(number := number + 1)}"
            self.lists.setdefault(name, {}).update(own)
            self._slots[id(listed), slot] = name
        return self._slots[id(listed), slot]

    def _value(
        self, listed: Any, name: str, slot: str, data: IntentData, fixed: dict[str, Any]
    ) -> str:
        chance = self._chance
        if isinstance(listed, RangeSlotList):
            if listed.multiplier is not None:
                fixed[MULTIPLIER + slot] = listed.multiplier
            return self._number(listed, slot)
        if isinstance(listed, TextSlotList) and (wordings := self._worded(listed)):
            for said, _, context in chance.choices(wordings, k=50):
                is_wanted = check_required_context(data.requires_context, context, True)
                if is_wanted and check_excluded_context(data.excludes_context, context):
                    return said
            return said
        if not isinstance(listed, WildcardSlotList):
            if name not in STAND_INS:
                raise self._lacks(f"the list {{{name}}}", "lists")
            self.missing.add(name)
            if chance.random() < 0.8:
                return chance.choice(STAND_INS[name].split("|"))
        return " ".join(chance.choices(any_words(), k=chance.choice([1, 1, 2, 2, 3])))

    def _worded(self, listed: TextSlotList) -> list[tuple[str, Any, Any]]:
        """Each way to say one of a list's values, with that value and its context."""
        if (key := id(listed)) not in self._wordings:
            rules = self._intents.expansion_rules
            self._wordings[key] = [
                (said.strip(), said.strip() if x.value_out is None else x.value_out, x.context)
                for x in listed.values
                for said in islice(sample_expression(x.text_in, {}, rules), WORDINGS)
                if said.strip()
            ]
        return self._wordings[key]

    def _number(self, span: RangeSlotList, slot: str) -> str:
        """Only English number words are built in, so another language's become a list."""
        whole, language = range(span.start, span.stop + 1, span.step), self._intents.language
        number = self._chance.choice(whole)
        if span.fraction_type and self._chance.random() < 0.3:
            return str(number + 0.5)
        is_english = language.startswith("en")
        if (
            not span.words
            or self._chance.random() < 0.5
            or not (is_english or len(whole) <= WORDINGS)
        ):
            return str(number)
        engine = get_rbnf_engine(language)
        if not is_english and self._wordings.setdefault(key := hash((whole, slot)), []) == []:
            self._wordings[key] = [(engine.format_number(n).text, n, None) for n in whole]
            self.lists.setdefault(slot, {}).update(x[:2] for x in self._wordings[key])
        return engine.format_number(number).text.replace("-", " ")

    def _lacks(self, what: str, section: str) -> InputError:
        return InputError(
            f"{self._file} uses {what}, which it does not define. "
            f'Add it under "{section}", or also give the file that has it.'
        )
