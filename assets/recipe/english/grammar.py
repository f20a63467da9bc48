"""Spoken commands, and the prohibitions, questions and statements that look like them."""

import random
import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

FRAMED = ("command", "wish", "prohibition", "question", "statement")  # the forms that have frames
ARTICLES = "the|the|the|the|the|the|my|my|all the|that|this||the %|the %|%|our"
MORE = {
    "phrase": "make @ {}|make @ {}|make @ a bit {}|make @ a little {}|make @ much {}|get @ {}",
    "command": "{}|{}|a bit {}|a little {}|much {}|# {}|even {}|# a bit {}",
    "wish": "i want @ {}|i'd like @ {}|@ needs to be {}|can it be {}|@ should be {}|@ could be {}",
}
TOO_MUCH = "it's too {}|it is too {}|@ is too {}|@ are too {}|too {}|that's too {}|it's way too {}"
TOO_MUCH += "|@ is a bit too {}|it's too {} in here|@ is far too {}|it's getting too {}|not so {}"
TOO_LITTLE = "it's not {} enough|@ isn't {} enough|not {} enough|@ aren't {} enough"
_NOUN = re.compile(r"\b(?:the|my|a) ([a-z]{3,}(?: [a-z]{3,})??)(?=[.,?!]|$| (?:is|was|to|for|in) )")
_NOUN_PHRASE = re.compile(
    r"(?:\b(?:about|for|with)|:) ((?:the|my|an?)(?: [a-z]{3,}){1,2} (?:of|for|in) [a-z ]{3,30})\.?$"
)
_WISH = re.compile(r"\b(?:(?:want|need|like|have) to|can you|could you|please) ([a-z' ]{4,45})$")


class Said(NamedTuple):
    text: str
    form: str | None  # None if it has no clear form


class Pair(NamedTuple):
    """A command and its opposite, each beside its plainest wording."""

    said: tuple[Said, Said]
    plain: tuple[str, str]
    thing: str
    axis: str  # the plainest phrase of the first, or empty if neither says which action


def _split(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _split(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(_split, value))
    return value.split("|") if isinstance(value, str) else value


class Grammar:
    """`prose` gives further things and verb phrases, so that the forms hold for any subject."""

    def __init__(self, prose: list[str], words: Iterable[str], chance: random.Random) -> None:
        self._parts = _split(tomllib.loads(Path(__file__).with_name("commands.toml").read_text()))
        self._chance, self._pick, self._words = chance, chance.choice, set(words)
        self._lists = self._parts["words"]
        self._irregular = {(f := forms.split("/"))[0]: f for forms in self._lists["irregular"]}
        nouns = Counter(noun for text in prose for noun in _NOUN.findall(text))
        self._nouns = [n for n, count in nouns.items() if count > 1 and self._knows(n)]
        phrases = {found[1] for text in prose if (found := _NOUN_PHRASE.search(text))}
        self._noun_phrases = sorted(filter(self._knows, phrases))
        wishes = (found[1] for text in prose if (found := _WISH.search(text)))
        self._wishes = sorted({w for w in wishes if self._is_verb(w.split()[0])})
        self._sentences = [text for text in prose if len(text) < 30]
        self._verbs = sorted(word for word in self._words if len(word) > 2 and self._is_verb(word))
        self._devices = [thing for action in self._parts["actions"] for thing in action["things"]]
        self._states = [s for a in self._parts["actions"] for side in a["states"] for s in side]

    @cached_property
    def action_words(self) -> set[str]:
        """The words that say which action is meant."""
        groups = self._parts["actions"] + self._parts["qualities"]
        phrases = [p for g in groups for side in g["does"] + g.get("more", []) for p in side]
        return set(re.findall("[a-z]+", " ".join(phrases + self._lists["opposites"])))

    def pair(self) -> Pair:
        way = self._chance.random()
        if way < 0.05:
            said = Said(self._answer("yes"), None), Said(self._answer("no"), None)
            return Pair(said, ("yes", "no"), "", "yes")
        if way < 0.3:
            return self._quality(
                self._pick(self._parts["qualities"][:3] + self._parts["qualities"])
            )
        action = self._action() if way < 0.85 else self._opposites()
        fills = self._fills(action)
        said = self._command(action, 0, fills), self._command(action, 1, fills)
        return Pair(said, self._plain(action, fills), fills["#"], action["does"][0][0])

    def plain(self) -> Pair:
        action = self._action() if self._chance.random() < 0.8 else self._opposites()
        fills = self._fills(action)
        plain = self._plain(action, fills)
        said = Said(plain[0], "command"), Said(plain[1], "command")
        return Pair(said, plain, fills["#"], action["does"][0][0])

    def garbled(self) -> Pair:
        """Commands whose telling word is lost, and which so belong between the two actions."""
        action = self._action()
        fills = self._fills(action)
        plain = self._plain(action, fills)
        telling = set(plain[0].split()) ^ set(plain[1].split())

        def said(text: str) -> Said:
            noise = self._pick(self._pick(self._sentences).split() or [""])
            noise = self._pick([noise, self._pick(self._nouns).split()[0]])
            noise = "erm" if noise in self.action_words | {"of", "un"} else noise
            return Said(" ".join(noise if w in telling else w for w in text.split()), None)

        return Pair((said(plain[0]), said(plain[1])), plain, fills["#"], "")

    def other(self) -> Said:
        """A text whose meaning the encoder already has, and whose form it must learn."""
        way, action = self._chance.random(), self._action()
        fills = self._fills(action | {"any": 0.5})
        if way < 0.04:
            return Said(self._dressed(self._pick(self._lists["needs"]), fills, False), "complaint")
        if way < 0.08:
            return Said(self._dressed(self._pick(self._lists["terse"]), fills), "command")
        if way < 0.09:
            return Said(self._dressed(self._pick(self._lists["asides"]), fills, False), "statement")
        if way < 0.32:
            return self._pick(
                [self._phrase] * 5 + [self._enquiry, self._exception, self._quote] * 2
            )()
        if way < 0.52:
            form = self._pick(["prohibition", *["question", "statement"] * 3])
            state = self._pick(self._pick(action["states"]))
            if self._chance.random() < 0.35:
                state = self._state()
            frame = self._pick(self._parts["states"][form]).replace("S", state)
            return Said(self._dressed(frame, fills, False), form)
        if way < 0.7:
            phrase, form = self._verb_phrase(action), self._pick(FRAMED[2:])
        else:
            some = self._lists["errands"], self._wishes, [f"{self._pick(self._verbs)} @"]
            phrase, form = self._pick(self._pick(some)), self._pick(FRAMED + FRAMED[:1] * 2)
        return Said(self._dressed(self._framed(phrase, form), fills, form in FRAMED[:3]), form)

    def _phrase(self) -> Said:
        """A subject by itself, a description of one, or the end of a longer command."""
        action, way = self._action(), self._chance.random()
        if way < 0.1:
            some = self._wishes, self._lists["errands"], self._lists["enquiries"]
            frame = self._inflected(self._pick(self._pick(some)))[2]
        elif way < 0.2:
            frame = self._pick(self._noun_phrases)
        else:
            frame = self._pick(self._lists["subjects"])
        frame = re.sub(r"\$", lambda _: self._pick(self._nouns), frame)
        return Said(self._filled(frame, self._fills(action | {"any": 0.7})), "phrase")

    def _enquiry(self) -> Said:
        """It is worded as a command, but changes nothing. So it counts as a wish."""
        frame = self._framed(self._pick(self._lists["enquiries"]), self._request())
        return Said(self._dressed(frame, self._fills(self._action() | {"any": 0.8})), "wish")

    def _exception(self) -> Said:
        """A command that leaves something out forbids a part of itself."""
        action = self._action()
        fills = self._fills(action | {"any": 0.4})
        whole = self._pick(
            ["@", "all the #", "every #", "everything", "all of them", "@ everywhere"]
        )
        fills["@"] = self._filled(whole, fills)
        text = self._command(action, self._pick((0, 1)), fills, True).text
        left_out = self._filled(self._pick(self._lists["left_out"]), fills)
        return Said(f"{text} {self._pick(self._lists['exceptions'])} {left_out}", "prohibition")

    def _quote(self) -> Said:
        """A title or a message has no say in the form of the text around it."""
        action, form = self._action(), self._pick(FRAMED + FRAMED[:1] * 7)
        fills = self._fills(action)
        quoted = self._pick([self.other().text, self._command(action, 0, fills).text, fills["&"]])
        frame = self._framed(self._pick(self._lists["quotes"]), form)
        return Said(self._dressed(frame, fills | {"&": quoted}, False), form)

    def _plain(self, action: dict[str, Any], fills: dict[str, str]) -> tuple[str, str]:
        fills = fills | {"@": f"the {fills['#']}"}
        first, second = (self._filled(side[0], fills) for side in action["does"])
        return first, second

    def _action(self) -> dict[str, Any]:
        actions = self._parts["actions"]
        return self._pick(actions + actions[:1] * 3 + actions[:7])

    def _opposites(self) -> dict[str, Any]:
        verbs = self._pick(self._lists["opposites"]).split("/")
        return {"does": [[f"{verb} @"] for verb in verbs], "things": self._devices, "any": 0.6}

    def _verb_phrase(self, action: dict[str, Any]) -> str:
        way = self._chance.random()
        if way < 0.2:
            quality, side = self._pick(self._parts["qualities"]), self._pick((0, 1))
            more = self._pick(MORE["phrase"].split("|")).format(self._pick(quality["more"][side]))
            return self._pick([more, self._pick(quality["does"][side])])
        return self._pick(self._pick((self._opposites() if way < 0.35 else action)["does"]))

    def _state(self) -> str:
        adjectives = self._pick(self._pick(self._parts["qualities"])["adjectives"])
        verb = self._pick(self._pick([self._verbs, self._pick(self._opposites()["does"])]))
        verb = verb.removesuffix(" @")
        return self._pick([self._pick(adjectives), *self._inflected(verb)[1:3]])

    def _answer(self, kind: str) -> str:
        if self._chance.random() < 0.4:
            before = self._pick(["", "", "", "oh ", "well ", "of ", "but ", "um "])
            return before + self._pick(self._lists["sure"]) + " not" * (kind == "no")
        return self._pick(self._lists[kind]) + self._pick(
            ["", "", "", " mate", " then", " i think", " i said"]
        )

    def _command(
        self, action: dict[str, Any], side: int, fills: dict[str, str], asks: bool = False
    ) -> Said:
        """Unless it `asks` for the action, it may be in any form."""
        way, form = (
            self._chance.uniform(0.08, 0.8) if asks else self._chance.random(),
            self._request(),
        )
        if way < 0.08 and "needs" in action:
            return Said(self._dressed(self._pick(action["needs"][side]), fills, False), "complaint")
        if way < 0.25 and "terse" in action:
            frame, form = self._pick(action["terse"][side]), "command"
        elif way < 0.32 and "states" in action:
            frame = self._pick(self._parts["states"][form])
            frame = frame.replace("S", self._pick(action["states"][side]))
        else:
            if way > 0.8:  # an action lies in the same place, whatever is said about it
                form = self._pick(FRAMED[2:])
            frame = self._framed(self._pick(action["does"][side]), form)
        return Said(self._dressed(frame, fills), form)

    def _request(self) -> str:
        return "wish" if self._chance.random() < 0.15 else "command"

    def _quality(self, quality: dict[str, Any]) -> Pair:
        fills = self._fills(quality)

        def said(side: int) -> Said:
            way, more = self._chance.random(), self._pick(quality["more"][side])
            if way < 0.4:
                frame = self._pick(TOO_MUCH.split("|"))
                frame = frame.format(self._pick(quality["adjectives"][1 - side]))
                if way < 0.08:
                    frame = self._pick(TOO_LITTLE.split("|"))
                    frame = frame.format(self._pick(quality["adjectives"][side][:2]))
                elif way < 0.17 and "needs" in quality:
                    frame = self._pick(quality["needs"][side])
                return Said(self._dressed(frame, fills, False), "complaint")
            form = self._request()
            if way < 0.55:
                frame = self._pick(MORE[form].split("|")).format(more)
            elif way < 0.6:
                frame = self._framed(f"make @ less {quality['adjectives'][1 - side][0]}", form)
            else:
                phrase = self._pick(MORE["phrase"].split("|")).format(more)
                phrase = self._pick([phrase, self._pick(quality["does"][side])])
                frame = self._framed(phrase, form)
            return Said(self._dressed(frame, fills), form)

        (what,) = quality["what"]
        thing = what if fills["#"] in quality["things"] else f"{fills['#']} {what}"
        plain = f"increase the {thing}", f"decrease the {thing}"
        return Pair((said(0), said(1)), plain, thing, "increase @")

    def _fills(self, action: dict[str, Any]) -> dict[str, str]:
        is_any = self._chance.random() < action.get("any", 0)
        thing = self._pick(self._nouns if is_any else action["things"])
        article = self._pick(action.get("articles") or ARTICLES.split("|"))
        named = thing if thing in ("", "it") else f"{article} {thing}"
        return {
            "@": named,
            "#": thing,
            "$": self._pick(self._nouns),
            "&": self._pick(self._sentences),
        }

    def _framed(self, phrase: str, form: str) -> str:
        past, participle, gerund, third = self._inflected(phrase)
        forms = {"Ved": past, "Ven": participle, "Ving": gerund, "Vs": third, "V": phrase}
        return re.sub(r"V\w*", lambda v: forms[v[0]], self._pick(self._parts["frames"][form]))

    def _dressed(self, frame: str, fills: dict[str, str], closes: bool = True) -> str:
        """With the words that people put around a command."""
        if self._chance.random() < 0.15:
            frame = f"{self._pick(self._parts['openers'])} {frame}"
        if self._chance.random() < 0.25:
            frame += f" {self._pick(self._parts['closers'])}" if closes else ""
        return self._filled(frame, fills).replace("it are", "it is")

    def _filled(self, frame: str, fills: dict[str, str]) -> str:
        lists = {"%": "places", "P": "people", "T": "times"}
        frame = re.sub("[@#$&]", lambda mark: fills[mark[0]], frame)
        return " ".join(
            re.sub("[%PT]", lambda m: self._pick(self._parts[lists[m[0]]]), frame).split()
        )

    def _inflected(self, phrase: str) -> list[str]:
        """With its verb in the past, as the two participles, and in the third person."""
        verb, _, rest = phrase.partition(" ")
        stems = verb + verb[-1], verb.removesuffix("e"), verb.removesuffix("y") + "i", verb
        past, gerund = (
            next((s + end for s in stems if s + end in self._words), stems[1] + end)
            for end in ("ed", "ing")
        )
        third = verb + ("es" if verb.endswith(("s", "sh", "ch", "o", "x")) else "s")
        forms = *self._irregular.get(verb, [verb, past, past])[1:], gerund, third
        return [f"{form} {rest}".strip() for form in forms]

    def _is_verb(self, word: str) -> bool:
        return word in self._irregular or all(map(self._knows, self._inflected(word)))

    def _knows(self, phrase: str) -> bool:
        return self._words.issuperset(phrase.split())


_AUXILIARY = (
    "(?:is|are|was|were|did|does|has|have (?:i|you|we)|do (?:i|you|we|they)|will (?:it|the))"
)
_ASKS = "(?:tell me|show me|find|search|check|look (?:up|for)|track|explain)"
_NATURAL = {
    "prohibition": r"(?:please )?(?:don't|do not) (?!forget|know|think|get|see|like|care|have)",
    "command": rf"(?:(?:can|could|would|will) you |please |let's )(?!not|help|let me know|{_ASKS})",
    "wish": r"(?:i(?: would|'d) like|i (?:want|need)|(?:can|could|may) i|help me) (?!not|to know)"
    rf"|(?:(?:can|could) you |please )?{_ASKS} ",
    "question": rf"(?:{_AUXILIARY} |(?:who|what|when|where|why|which|how)(?:'s)? )(?!about|an? )",
    "complaint": r"(?:i|it|my \w+|the \w+) (?:can't|cannot|won't|keeps|isn't working|doesn't work)",
    "statement": r"(?:he|she|they|we|i|it|this|that|there"
    r"|(?:the|my|his|her|their|our) \w+(?: \w+)?)"
    r"(?:'s|'m|'re| is| was| are| were| am| has| had| \w{3,}ed| love| think) "
    r"(?!.*\b(?:too|not|want|need|like|looking|please|you|interested|enough|searching)\b)",
}
_NATURAL_FORMS = re.compile("|".join(f"(?P<{form}>{rule})" for form, rule in _NATURAL.items()))


def natural_form(text: str) -> str | None:
    """The form of a sentence in lower case, if its first words leave little doubt."""
    found = _NATURAL_FORMS.match(text)
    return found.lastgroup if found and not re.search(r"[.,;:!?] ", text) else None
