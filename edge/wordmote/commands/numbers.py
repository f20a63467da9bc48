"""English numbers, in words or digits. The other built-in values are patterns over these."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
CARDINALS = {word: n for n, word in enumerate(_SMALL.split())} | _SCALES
CARDINALS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_IRREGULAR = {1: "first", 2: "second", 3: "third", 5: "fifth", 8: "eighth", 9: "ninth"}
ORDINALS = {
    (_IRREGULAR | {12: "twelfth"}).get(n, re.sub("y$", "ie", word) + "th"): n
    for word, n in CARDINALS.items()
}
DECIMAL = r"\d{1,15}(?:\.\d{1,15})?"
_FRACTIONS = {"a half": 0.5, "1 half": 0.5, "a quarter": 0.25, "1 quarter": 0.25}
_FRACTIONS |= {"3 quarters": 0.75, "half": 0.5, "quarter": 0.25}
FRACTION = "|".join(_FRACTIONS)
AMOUNT = rf"{DECIMAL}(?: and (?:{FRACTION}))?|{FRACTION}|(?:a )?couple(?: of)?|an?"
_WORD = re.compile(
    r"(?<![\w.])-(?=\.?\d)|\d{4}-\d\d-\d\d|\d+(?:st|nd|rd|th)\b|\d+(?:[.,:/]\d+)*|\.\d+"
    r"|[^\W\d_]+|[^\w\s.,!?'’\"-]"
)
_SPELLINGS = re.compile(r"(?<![a-z])([ap])\.? ?m\b\.?|\b(o)['’ ]?clock\b|['’]s\b")
_ZEROS = dict.fromkeys(["oh", "o", "nought"], "0")
_SPECIAL = {*CARDINALS, *ORDINALS, *_ZEROS}
_JOINED = re.compile(r"\b([^\W_]+)-(?=([^\W\d_]+))")


def set_apart(text: str) -> str:
    """With a space for each hyphen that joins a number to another word."""

    def joint(found: re.Match[str]) -> str:
        before, after = found[1].lower(), found[2].lower()
        is_number = before.isdecimal() or before in CARDINALS
        is_apart = is_number and (after == "second" or after not in _SPECIAL)
        return found[1] + (" " if is_apart else "-")

    return _JOINED.sub(joint, text)


def in_digits(text: str) -> str:
    """In lower case, with single spaces: "Twenty-first, at nine oh five" is "21th at 9 0 5"."""
    if text.isalpha() and (word := text.lower()) not in _SPECIAL:
        return word
    text = _SPELLINGS.sub(lambda m: f" {m[1]}m" if m[1] else " oclock" * bool(m[2]), text.lower())
    words = [
        word.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d+)?", word) else word
        for word in _WORD.findall(text)
    ]
    found, at = [], 0
    while at < len(words):
        word, at = _next(words, at)
        found.append(word)
    return re.sub(r"(\d+) point((?: \d+)+)\b", _with_point, " ".join(found))


def number(said: str) -> int | float | None:
    """`said` is `in_digits`. A unit may follow the number, as in "21 degrees"."""
    said = re.sub(r"^(?:a (?=\d)|the |[$£€] )| (?:%|per ?cent|(?:°|degrees?)(?: \w+)?)$", "", said)
    found = re.fullmatch(rf"(- |minus |negative )?(?:(\d{{1,15}})th|({AMOUNT}))", ordinal(said))
    if not found or found[3] in ("a", "an") or re.match(r"0\d", said):  # a code, such as 007
        return None
    return whole((-1 if found[1] else 1) * amount(found[2] or found[3]))


def ordinal(said: str) -> str:
    """With "second" as an ordinal, and not as a unit."""
    return re.sub(r"\b(?:([2-9])0 )?second\b", lambda found: f"{found[1] or ''}2th", said)


def amount(said: str) -> float:
    """Of a match of AMOUNT."""
    if "couple" in said:
        return 2
    return sum(
        1 if part in ("a", "an") else _FRACTIONS.get(part) or float(part)
        for part in said.split(" and ")
    )


def whole(value: float) -> int | float:
    return int(value) if value == int(value) else round(value, 9)


def _next(words: list[str], at: int) -> tuple[str, int]:
    """The longest number that starts here, or else the word; and where it ends."""
    total, part, room, end = 0, 0, 10**12, at  # the next word must be less than `room`
    for i in range(at, len(words)):
        word = words[i]
        if word == "and" and i == end > at and room >= 100:
            continue
        is_ordinal = word in ORDINALS and word != "second"  # which may be a unit: see `ordinal`
        value = ORDINALS[word] if is_ordinal else CARDINALS.get(word)
        if i == at and words[i + 1 : i + 2] and words[i + 1] in _SCALES:
            value = 1 if word == "a" else int(word) if re.fullmatch(r"\d{1,3}", word) else value
        if value is None or (not value and i > at):
            break
        if value == 100 and word.isalpha() and part < 100:
            part, room = max(part, 1) * 100, 100
        elif value > 999 and (not total or value < total) and (part or i == at):
            total, part, room = total + max(part, 1) * value, 0, 1000
        elif value < room:
            part, room = part + value, 10 if value >= 20 else 0
        else:
            break
        end = i + 1
        if is_ordinal:
            return f"{total + part}th", end
    if end > at:
        return str(total + part), end
    word = re.sub(r"(?<=\d)(?:st|nd|rd)$", "th", words[at])
    return _ZEROS.get(word, "0" * (word[0] == ".") + word), at + 1


def _with_point(found: re.Match[str]) -> str:
    return f"{found[1]}.{found[2].replace(' ', '')}"
