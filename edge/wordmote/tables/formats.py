"""A workbook's numbers and dates, written out as their format codes tell Excel to show them."""

import datetime
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from operator import methodcaller

Moment = datetime.datetime | datetime.date | datetime.time | datetime.timedelta
Field = Callable[[datetime.datetime], str]

# Excel shows these two in the order of the user's country, which the file does not say.
_LOCAL = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_TOKEN = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|y+|m+|d+|h+|s+(?:\.0+)?|e[+-]0+|.', re.I | re.S
)
_NOT_FOLLOWED = re.compile(r"\[[<>=]|\?/|@")
_DIGITS = ("0", "#", "?")
_EPOCH = datetime.datetime(1899, 12, 30)
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def number(value: float, code: str) -> str:
    """A code with a fraction or a condition is not followed: the number is given in full."""
    general = f"{value:.15g}" if isinstance(value, float) else str(value)
    if code == "General" or _NOT_FOLLOWED.search(code.partition(";")[0]) or general[-1].isalpha():
        return general
    sections = _sections(code)
    which = 1 if value < 0 else 2 if value == 0 else 0
    tokens = sections[which if which < len(sections) else 0]
    sign, general = "-" * (value < 0 and len(sections) == 1), general.lstrip("-")
    parts = [general if token.lower() == "general" else _literal(token) for token in tokens]
    if places := [i for i, token in enumerate(tokens) if token in _DIGITS]:
        _fill(parts, tokens, places, Decimal(general).scaleb(2 * tokens.count("%")))
    return sign + "".join(parts).strip()


def moment(value: Moment, code: str) -> str:
    if isinstance(value, datetime.datetime):
        when = value
    elif isinstance(value, datetime.timedelta):
        when = _EPOCH + value
    elif isinstance(value, datetime.time):
        when = datetime.datetime.combine(_EPOCH, value)
    else:
        when = datetime.datetime.combine(value, datetime.time())
    return "".join([x if isinstance(x, str) else x(when) for x in _fields(code)]).strip()


@lru_cache(256)
def _fields(code: str) -> list[str | Field]:
    """For each token of a date's code, the text that it shows or the function that gives it."""
    tokens = _sections(_LOCAL.get(code, code))[0]
    lower = [token.lower() for token in tokens]
    units = {i: x.strip("[")[0] for i, x in enumerate(lower) if re.match(r"[ymdhs]|\[[hms]+\]", x)}
    order, fields = ["", *units.values(), ""], list[str | Field](map(_literal, tokens))
    noons = [i for i, token in enumerate(lower) if token in ("am/pm", "a/p")]
    for at, i in enumerate(units, 1):
        is_minute = order[at - 1] == "h" or order[at + 1] == "s"
        fields[i] = _field(lower[i], is_minute, bool(noons))
    for i in noons:
        fields[i] = lambda when: "AM" if when.hour < 12 else "PM"
    return fields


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


def _field(token: str, is_minute: bool, has_noon: bool) -> Field:
    if token[0] == "[":  # time that has passed, which does not wrap round
        step = datetime.timedelta(seconds={"h": 3600, "m": 60, "s": 1}[token[1]])
        return lambda when: str((when - _EPOCH) // step).zfill(len(token) - 2)
    letters, _, decimals = token.partition(".")
    unit, width = letters[0], len(letters)
    if decimals:
        return lambda when: f"{when.second:0{width}d}.{f'{when:%f}'[: len(decimals)]}"
    if unit == "y":
        return lambda when: str(when.year)[-4 if width > 2 else -2 :]
    if unit in "md" and width > 2:
        name = {"m": "%b", "d": "%a"}[unit]
        return methodcaller("strftime", name if width == 3 else name.upper())
    if unit == "h" and has_noon:
        return lambda when: str((when.hour - 1) % 12 + 1).zfill(width)
    name = {"m": "minute" if is_minute else "month", "d": "day", "h": "hour", "s": "second"}[unit]
    return lambda when: str(getattr(when, name)).zfill(width)
