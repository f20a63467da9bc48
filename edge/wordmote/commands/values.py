"""Built-in values: numbers, durations, clock times and dates. What is unclear gives None."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta

from .numbers import AMOUNT, FRACTION, amount, in_digits, number, ordinal, whole

Value = int | float | str
LONGEST = 100  # characters of a built-in value
SHARE = 0.8  # of a slot's examples that make it built in
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_UNIT = r"(?:seconds?|secs?|s|minutes?|mins?|m|hours?|hrs?|h|days?|weeks?)"
_LENGTH = re.compile(
    rf"(?:and )?(?:a (?=\d))?({AMOUNT})(?: of)?(?: an?)? ({_UNIT})\b"
    rf"(?: and ({FRACTION})\b(?!(?: of)?(?: an?)? {_UNIT}\b))? ?"
)
_PERIOD = r"(?:(?:in the|this|at) )?(?P<period>am|pm|morning|afternoon|evening|night|tonight|noon)"
_HOUR = r"(?P<hour>\d\d?|noon|midday|midnight)"
_CLOCKS = [
    re.compile(rf"{clock}(?: oclock| hours| h| ish| sharp)?(?: {_PERIOD})?")
    for clock in (
        rf"{_HOUR}(?:[:. ](?P<minute>\d\d|0 \d)(?::00)?)?",
        r"(?P<hour>\d\d?)(?P<minute>\d\d)",
        rf"(?:a )?(?P<minute>\d\d?|half|quarter)(?: minutes?| mins?)? "
        rf"(?P<way>past|after|to|till|before) {_HOUR}",
    )
]
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
MONTHS = {name[:n]: i for i, name in enumerate(_MONTHS.split(), 1) for n in (3, 4, 9)}
WEEKDAYS = {name[:n]: i for i, name in enumerate(_WEEKDAYS.split()) for n in (3, 4, 5, 9)}
_WEEKDAY, _MONTH = f"(?P<weekday>{'|'.join(WEEKDAYS)})", f"(?P<month>{'|'.join(MONTHS)})"
_DAY, _YEAR = r"(?P<day>\d\d?)(?:th)?", r"(?: (?P<year>\d{4}|(?:19|20) \d\d))?"
_WAYS = {"last": -1, "this": 0, "next": 1}
_NEAR = {"today": 0, "tonight": 0, "this": 0, "tomorrow": 1, "yesterday": -1, "last": -1}
_NEAR |= {"day after tomorrow": 2, "day before yesterday": -2}
_CALENDAR = [
    re.compile(rf"(?:{_WEEKDAY} )?{pattern}")
    for pattern in (
        rf"{_DAY} {_MONTH}{_YEAR}",
        rf"{_MONTH} {_DAY}{_YEAR}",
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
        r"(?:(?P<way>last|next) )?(?P<day>\d\d?)th",
        r"(?P<day>\d\d?)th (?P<months>last|this|next) month",
    )
]
LINK = "link"
_PARTS = re.compile(
    rf"(?P<ordinal>\d+th)|(?P<number>\d.*|half|quarters?|minus|-)|(?P<unit>{_UNIT}|months?|years?)"
    r"|(?P<clock>am|pm|oclock|noon|midday|midnight|morning|afternoon|evening|night)"
    rf"|(?P<day>{'|'.join([*MONTHS, *WEEKDAYS, *_NEAR, *_WAYS, 'ago'])})"
    rf"|(?P<{LINK}>and|an?|of|the|in|at|past|to|after|before|point)"
)


def resolve(kind: str, text: str, now: datetime | None = None) -> Value | None:
    if len(text) > LONGEST:
        return None
    said = re.sub(r"^(?:(?:at|on|for|by|about|around|until) )+", "", in_digits(text))
    try:
        return KINDS[kind](said, now or datetime.now())
    except (ValueError, OverflowError):  # such as the 30th of February
        return None


def kind_of(name: str, examples: Iterable[str]) -> str | None:
    """The built-in kind of a slot that has these values, if four in five are of one kind."""
    texts, now = set(examples), datetime(2024, 1, 1)
    hopeful = [text for text in texts if any(map(part, re.findall(r"\w+", text)))]
    if len(hopeful) < SHARE * len(texts):
        return None
    counts = {kind: sum(resolve(kind, t, now) is not None for t in hopeful) for kind in KINDS}
    # "Seven" is a number, unless the slot is called a time or has other times.
    kind = max(counts, key=lambda kind: (counts[kind], kind in name.lower()))
    return kind if texts and counts[kind] >= SHARE * len(texts) else None


def part(word: str) -> str:
    """What a word could be in a built-in value, if anything."""
    said = in_digits(word[:LONGEST])
    return found.lastgroup or "" if (found := _PARTS.fullmatch(said)) else ""


def _duration(said: str, now: datetime | None = None) -> int | float | None:
    said, total, last = said.removeprefix("in "), 0.0, 0
    while found := _LENGTH.match(said):
        unit = _SECONDS[found[2][0]]
        if last and unit >= last:
            return None
        total += unit * (amount(found[1]) + (amount(found[3]) if found[3] else 0))
        said, last = said[found.end() :], unit
    if last in (60, 3600) and re.fullmatch(r"[0-5]?\d", said):  # as in "an hour twenty"
        total, said = total + int(said) * last / 60, ""
    return whole(total) if last and not said else None


def _offset(said: str) -> tuple[int, str] | None:
    """The direction and the length of "in 3 days" or "an hour ago"."""
    found = re.fullmatch(r"in (.+?)(?: time)?|(.+?) (?:(ago)|(?:away )?from (?:now|today))", said)
    return (-1 if found[3] else 1, found[1] or found[2]) if found else None


def _time(said: str, now: datetime) -> str | None:
    """An hour with no "pm" or the like is taken as it is said: "seven" is 07:00."""
    if (offset := _offset(said)) and (seconds := _duration(offset[1])) and seconds < 86_400:
        return f"{now + timedelta(seconds=offset[0] * seconds):%H:%M}"
    said = re.sub(rf"^({_PERIOD}) at (.+)", r"\3 \1", said)
    if not (found := next(filter(None, (clock.fullmatch(said) for clock in _CLOCKS)), None)):
        return None
    named = {"noon": "12", "midday": "12", "midnight": "0", "half": "30", "quarter": "15"}
    hour, minute = (
        int(named.get(part, part).replace(" ", ""))
        for part in (found["hour"], found["minute"] or "0")
    )
    period = found["period"]
    if hour > 24 or minute > 59 or (hour > 12 and period in ("am", "morning")):
        return None
    if period and hour <= 12:
        is_small = period in ("night", "tonight") and hour % 12 < 5
        hour = hour % 12 + 12 * (period not in ("am", "morning") and not is_small)
    if found.groupdict().get("way") in ("to", "till", "before"):
        hour, minute = hour - 1 or (0 if period else 12), 60 - minute
    return "{:02}:{:02}".format(*divmod((60 * hour + minute) % 1440, 60))


def _date(said: str, now: datetime) -> str | None:
    """With no year, month or week, it is the next such day."""
    today = date(now.year, now.month, now.day)
    said = re.sub(r"\b(?:the|of|on|coming) ", "", ordinal(said))
    day = _near(said, today) or _weekday(said, today) or _calendar(said, today)
    return day.isoformat() if day else None


def _near(said: str, today: date) -> date | None:
    name = re.sub(r" (?:morning|afternoon|evening|night)$", "", said)
    if name in _NEAR and said not in _WAYS:
        return today + timedelta(_NEAR[name])
    if not (offset := _offset(said)):
        return None
    if found := re.fullmatch(r"(\d+|a) (month|year)s?", offset[1]):
        months = offset[0] * int(amount(found[1])) * (12 if found[2] == "year" else 1)
        first = _months_on(today, months)
        return first.replace(day=min(today.day, monthrange(first.year, first.month)[1]))
    days, rest = divmod(_duration(offset[1]) or 1, 86_400)
    return None if rest else today + timedelta(offset[0] * days)


def _weekday(said: str, today: date) -> date | None:
    pattern = rf"(?:(last|this|next) (week )?)?{_WEEKDAY}(?: (?:morning|afternoon|evening|night))?"
    if not (
        found := re.fullmatch(rf"{pattern}(?: (last|this|next) week| in (\d+|a) weeks?)?", said)
    ):
        return None
    way, week, name, later_way, weeks = found.groups()
    days = WEEKDAYS[name] - today.weekday()
    if weeks:
        days += 7 * int(amount(weeks))
    elif week or later_way or way == "next":  # "next Friday" is that of next week
        days += 7 * _WAYS[later_way or way]
    elif way == "last":
        days = days % 7 - 7
    else:
        days = days % 7 or (0 if way else 7)
    return today + timedelta(days)


def _calendar(said: str, today: date) -> date | None:
    if found := re.fullmatch(r"(\d\d?)[/.](\d\d?)[/.](\d{4})", said):
        first, second, year = map(int, found.groups())
        # Countries differ on the order of day and month, so only one order may be possible.
        is_clear = max(first, second) > 12 or first == second
        return date(year, min(first, second), max(first, second)) if is_clear else None
    if not (found := next(filter(None, (form.fullmatch(said) for form in _CALENDAR)), None)):
        return None
    parts, day = found.groupdict(), int(found["day"])
    month = parts.get("month") and (MONTHS.get(parts["month"]) or int(parts["month"]))
    result: date | None
    if parts.get("year"):
        result = date(int(parts["year"].replace(" ", "")), int(month or 0), day)
    elif parts.get("months"):
        result = _months_on(today, _WAYS[parts["months"]]).replace(day=day)
    else:
        way = -1 if parts.get("way") == "last" else 1
        firsts = (_months_on(today, way * step) for step in range(8 * 12 + 1))
        days = (
            first.replace(day=day)
            for first in firsts
            if month in (None, first.month) and day <= monthrange(first.year, first.month)[1]
        )
        least = bool(parts.get("way"))
        if not (result := next((d for d in days if way * (d - today).days >= least), None)):
            return None
    return result if WEEKDAYS.get(parts["weekday"]) in (None, result.weekday()) else None


def _months_on(today: date, months: int) -> date:
    year, month = divmod(12 * today.year + today.month - 1 + months, 12)
    return date(year, month + 1, 1)


KINDS: dict[str, Callable[[str, datetime], Value | None]] = {
    "number": lambda said, now: number(said),
    "duration": _duration,
    "time": _time,
    "date": _date,
}
