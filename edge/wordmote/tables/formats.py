"""A workbook's numbers and dates, written out as their format codes tell Excel to show them."""

import datetime
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

Moment = datetime.datetime | datetime.date | datetime.time | datetime.timedelta

# Excel shows these two in the order of the user's country, which the file does not say.
_LOCAL = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|y+|m+|d+|h+|s+(?:\.0+)?|e[+-]0+|.', re.I | re.S
)
_DIGITS = ("0", "#", "?")
_EPOCH = datetime.datetime(1899, 12, 30)
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def number(value: float, code: str) -> str:
    """A code with a fraction or a condition is not followed: the number is given in full."""
    general = f"{value:.15g}" if isinstance(value, float) else str(value)
    sections = _sections(code)
    which = 1 if value < 0 else 2 if value == 0 else 0
    tokens = sections[which if which < len(sections) else 0]
    if re.search(r"\[[<>=]|\?/|@", code.partition(";")[0]) or not general[-1].isdigit():
        return general
    sign, general = "-" * (value < 0 and len(sections) == 1), general.lstrip("-")
    parts = [general if token.lower() == "general" else _literal(token) for token in tokens]
    if places := [i for i, token in enumerate(tokens) if token in _DIGITS]:
        _fill(parts, tokens, places, Decimal(general).scaleb(2 * tokens.count("%")))
    return sign + "".join(parts).strip()


def moment(value: Moment, code: str) -> str:
    if isinstance(value, datetime.timedelta):
        when = _EPOCH + value
    elif isinstance(value, datetime.time):
        when = datetime.datetime.combine(_EPOCH, value)
    else:
        when = datetime.datetime(*value.timetuple()[:6], getattr(value, "microsecond", 0))
    tokens = _sections(_LOCAL.get(code, code))[0]
    units = {
        i: t.strip("[").lower()[0]
        for i, t in enumerate(tokens)
        if re.match(r"(?i)[ymdhs]|\[[hms]+\]", t)
    }
    if not units:
        return str(value)
    order, parts = ["", *units.values(), ""], list(map(_literal, tokens))
    has_noon = any(token.lower() in ("am/pm", "a/p") for token in tokens)
    for at, i in enumerate(units, 1):
        is_minute = order[at - 1] == "h" or order[at + 1] == "s"
        parts[i] = _field(when, tokens[i].lower(), is_minute, has_noon)
    noon = {"am/pm": "AM" if when.hour < 12 else "PM", "a/p": "A" if when.hour < 12 else "P"}
    return "".join(noon.get(part.lower(), part) for part in parts).strip()


@lru_cache(256)
def _sections(code: str) -> list[list[str]]:
    """The tokens for numbers above zero and, if the code has them, for those below and for zero."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:255]):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _literal(token: str) -> str:
    """What a token shows of itself. Colours, locales and padding show nothing."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def _fill(parts: list[str], tokens: list[str], places: list[int], value: Decimal) -> None:
    """Put the digits of `value` in their `places` among the `parts`."""
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole, fraction = [i for i in places if i < point], [i for i in places if i > point]
    commas = [i for i, token in enumerate(tokens) if token == "," and i > places[0]]
    value = value.scaleb(-3 * sum(i > places[-1] for i in commas))  # thousands, or millions
    for i, token in enumerate(tokens):
        if i in commas:
            parts[i] = ""
        elif token[:2].lower() in ("e+", "e-"):
            power = value.adjusted() if value else 0
            value, parts[i] = value.scaleb(-power), f"{token[0]}{power:+0{len(token) - 1}d}"
    rounded = _ROUNDING.quantize(value, Decimal(1).scaleb(-len(fraction)))
    left, _, right = f"{rounded:f}".partition(".")
    left = left.lstrip("0").zfill(sum(tokens[i] == "0" for i in whole))
    if left and any(i < places[-1] for i in commas):
        left = f"{int(left):,}"
    right = right.rstrip("0").ljust(sum(tokens[i] == "0" for i in fraction), "0")
    for at, i in enumerate(fraction):
        parts[i] = right[at : at + 1]
    for i in reversed(whole):
        left, parts[i] = left[:-1], left[-1:]
    first = min(point, places[0])
    parts[first] = left + parts[first]


def _field(when: datetime.datetime, token: str, is_minute: bool, has_noon: bool) -> str:
    if token[0] == "[":  # time that has passed, which does not wrap round
        seconds = {"h": 3600, "m": 60, "s": 1}[token[1]]
        return f"{int((when - _EPOCH).total_seconds() / seconds):0{len(token) - 2}d}"
    letters, point, decimals = token.partition(".")
    unit, width = letters[0], len(letters)
    if unit == "y":
        return str(when.year)[-4 if width > 2 else -2 :]
    if unit in "md" and width > 2:
        name = when.strftime("%B" if unit == "m" else "%A")
        return name[:3] if width == 3 else name
    count = {
        "m": when.minute if is_minute else when.month,
        "d": when.day,
        "h": (when.hour - 1) % 12 + 1 if has_noon else when.hour,
        "s": when.second,
    }[unit]
    return f"{count:0{width}d}{point}" + f"{when.microsecond:06d}"[: len(decimals)]
