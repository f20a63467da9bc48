"""A report's page, built as a tree of elements so that users' text can only be text."""

from __future__ import annotations

from datetime import date
from xml.etree.ElementTree import Element, tostring

from .summary import Group, Summary
from .trends import BASELINE, Calendar

SENTIMENTS = ("negative", "neutral", "positive")
POLICY = "default-src 'none'; style-src 'unsafe-inline'"
STYLE = """
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { font: 16px/1.5 system-ui, sans-serif; color: #1f2937; background: #fff; max-width: 64rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.7rem; margin: 0; }
h2 { font-size: 1.25rem; margin: 2.25rem 0 .5rem; }
h3 { font-size: 1.05rem; margin: 0; }
a { color: #1d4f91; }
.note, dt, th, .axis { color: #566070; font-size: .875rem; font-weight: normal; }
.note { margin: .25rem 0; }
dl, .cards { display: grid; gap: .75rem; margin: 1.25rem 0; }
dl { grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); }
dl div { background: #f1f5f9; border-radius: .5rem; padding: .75rem 1rem; }
dd { margin: 0; font-size: 1.6rem; font-weight: 600; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: .35rem .5rem; text-align: right; border-bottom: 1px solid #e5e7eb;
  white-space: nowrap; }
tr > :first-child { text-align: left; white-space: normal; padding-left: 0; }
.wide { width: 22%; text-align: left; }
.bar { display: flex; height: .85rem; }
.count { background: #2563a8; }
.negative { background: #c2410c; } .neutral { background: #cbd5e1; }
.positive { background: #15806b; }
.key { display: inline-block; width: .75rem; height: .75rem; margin: 0 .3rem 0 .75rem; }
.weeks { display: flex; align-items: end; height: 3.5rem; border-bottom: 1px solid #9ca3af; }
.weeks div { flex: 1; background: #2563a8; border-right: .5px solid #fff; }
.weeks .part { opacity: .45; }
body > figure .weeks { height: 9rem; }
figure { margin: .5rem 0; }
.axis { display: flex; justify-content: space-between; }
.cards { grid-template-columns: repeat(auto-fill, minmax(min(26rem, 100%), 1fr)); }
section { border: 1px solid #e5e7eb; border-radius: .5rem; padding: 1rem; break-inside: avoid; }
blockquote { margin: .5rem 0 0; padding-left: .75rem; border-left: 3px solid #cbd5e1; }
@media (max-width: 40rem) { .wide { display: none; } th, td { padding: .35rem .25rem; } }
"""


def page(summary: Summary, title: str, noun: str) -> str:
    """`noun` is "label" or "topic"."""
    whole, groups, calendar = summary
    groups = [group._replace(name=group.name or f"No {noun}") for group in groups]
    missing = sum(group.size for group in summary.groups if group.name is None)
    figures = {
        "Messages": f"{whole.size:,}",
        f"{noun.title()}s": f"{len(groups) - bool(missing):,}",
        f"No {noun}": f"{missing:,} ({_share(missing, whole.size)})",
        "Negative": _share(whole.sentiment["negative"], whole.size),
    }
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("meta", content=POLICY, **{"http-equiv": "Content-Security-Policy"}),
        _tag("title", title),
        _tag("style", STYLE),
    )
    body = _tag(
        "body",
        _tag("h1", title),
        *[_note(f"{_day(calendar.first)} to {_day(calendar.last)}")] if calendar else [],
        _tag("dl", *(_tag("div", _tag("dt", k), _tag("dd", v)) for k, v in figures.items())),
        *_trend(whole, groups, calendar) if calendar else [],
        _tag("h2", f"By {noun}"),
        *_table(whole, groups, noun),
        _tag("h2", "Typical messages"),
        _tag("div.cards", *(_card(i, group, whole, calendar) for i, group in enumerate(groups))),
        _note("In the quotes, addresses and long numbers are hidden."),
        _note("Made by wordmote. Sentiment is a model's estimate, as is any label that it gave."),
    )
    return "<!DOCTYPE html>\n" + tostring(
        _tag("html", head, body, lang="en"), "unicode", method="html"
    )


def _trend(whole: Group, groups: list[Group], calendar: Calendar) -> list[Element]:
    rises = [(group.rise, i) for i, group in enumerate(groups) if group.rise]
    items = [
        _tag(
            "li",
            _tag("a", groups[i].name or "", href=f"#g{i}"),
            f": {rise.rows:,} messages in the last {rise.days} days. That is {rise.share:.1%} of "
            f"all, up from {rise.share_before:.1%}.",
        )
        for rise, i in sorted(rises, reverse=True)
    ]
    nothing = "Nothing has risen by more than chance would explain."
    if len(calendar.mondays) < 2:
        nothing = "The messages span too few days to tell."
    left_out = f" {calendar.undated:,} messages have no date in this period, and are left out."
    return [
        _tag("h2", "What is rising"),
        _tag("ul", *items) if items else _tag("p", nothing),
        _note(f"The last one, two and four weeks are compared with the {BASELINE // 7} before."),
        _tag("h2", "Messages by week"),
        _weeks(whole, calendar),
        _note("A pale bar is a part of a week." + left_out * bool(calendar.undated)),
    ]


def _table(whole: Group, groups: list[Group], noun: str) -> list[Element]:
    largest = max(group.size for group in groups)
    rows = [
        _tag(
            "tr",
            _tag("td", _tag("a", group.name or "", href=f"#g{i}", dir="auto")),
            _tag("td", f"{group.size:,}"),
            _tag("td", _share(group.size, whole.size)),
            _tag("td.wide", _bar({"count": group.size}, largest)),
            _tag("td.wide", _bar({name: group.sentiment[name] for name in SENTIMENTS}, group.size)),
            *(_tag("td", _share(group.sentiment[name], group.size)) for name in SENTIMENTS[::2]),
        )
        for i, group in enumerate(groups)
    ]
    names = [_tag("th", name) for name in (noun.title(), "Count", "Share")]
    names += [_tag("th.wide"), _tag("th.wide", "Sentiment")]
    names += [_tag("th", name.title()) for name in SENTIMENTS[::2]]
    keys = [part for name in SENTIMENTS for part in (_tag(f"span.key {name}"), name)]
    found = [_tag("table", _tag("tr", *names), *rows), _tag("p.note", "Sentiment:", *keys)]
    if unread := whole.sentiment[None]:
        found.append(_note(f"{unread:,} messages are blank or not in English, so have none."))
    if sum(group.size for group in groups) > whole.size:
        found.append(_note("A message may have several labels, so the shares add up to over 100%."))
    return found


def _card(number: int, group: Group, whole: Group, calendar: Calendar | None) -> Element:
    sentiment = (f"{_share(group.sentiment[name], group.size)} {name}" for name in SENTIMENTS)
    return _tag(
        "section",
        _tag("h3", group.name or "", dir="auto"),
        _note(f"{group.size:,} of {whole.size:,} messages: {', '.join(sentiment)}"),
        *[_weeks(group, calendar)] if calendar else [],
        *(_tag("blockquote", text, dir="auto") for text in group.typical),
        id=f"g{number}",
    )


def _weeks(group: Group, calendar: Calendar) -> Element:
    most, bars = max(group.weekly), []
    for monday, count in zip(calendar.mondays, group.weekly, strict=True):
        is_part = monday < calendar.first or (calendar.last - monday).days < 6
        said, height = f"Week of {_day(monday)}: {count:,}", f"height:{count / max(most, 1):.1%}"
        bars.append(_tag("div.part" if is_part else "div", style=height, title=said))
    axis = _day(calendar.first), f"busiest week: {most:,}", _day(calendar.last)
    spoken = {"aria-label": f"Messages by week: {', '.join(map(str, group.weekly))}"}
    return _tag(
        "figure",
        _tag("div.weeks", *bars, role="img", **spoken),
        _tag("figcaption.axis", *(_tag("span", text) for text in axis)),
    )


def _bar(counts: dict[str, int], total: int) -> Element:
    parts = (
        _tag(f"div.{name}", style=f"width:{count / total:.1%}", title=f"{name}: {count:,}")
        for name, count in counts.items()
    )
    return _tag("div.bar", *parts)


def _share(count: int, total: int) -> str:
    return "<1%" if 0 < count < total / 200 else f"{count / total:.0%}"


def _day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _note(text: str) -> Element:
    return _tag("p.note", text)


def _tag(kind: str, /, *children: Element | str, **attributes: str) -> Element:
    """`kind` is an element's name, and after a full stop its classes."""
    name, _, classes = kind.partition(".")
    element = Element(name, attributes | ({"class": classes} if classes else {}))
    for child in children:
        if isinstance(child, Element):
            element.append(child)
        elif len(element):
            element[-1].tail = child
        else:
            element.text = child
    return element
