"""The topics of a file's rows, as the person has renamed, merged and dropped them."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import TypeVar

import wordmote
from wordmote.inbox.sample import Progress
from wordmote.inbox.topics import MOST
from wordmote_app.state.changing import Changing
from wordmote_app.state.training_set import Example, spelling
from wordmote_app.state.worker import Worker

T = TypeVar("T")
# Half of a topic's rows become its label's examples, within these bounds.
FEWEST_EXAMPLES, MOST_EXAMPLES = 10, 50


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    parts: list[str]  # The names that its topics were found with.
    keywords: list[str]
    rows: list[int]  # Each topic's typical rows come first.
    is_dropped: bool = False


@dataclass
class Edits:
    """The same rows always give the same topics, so this is all that has to be remembered."""

    count: int | None = None
    names: dict[str, str] = field(default_factory=dict)  # Topics with one name are merged.
    dropped: list[str] = field(default_factory=list)


class Grouping(Changing):
    def __init__(self, texts: list[str], rows: Callable[[], Sequence[int]], edits: Edits) -> None:
        """`rows` gives those to be grouped, and may be slow."""
        super().__init__()
        self._texts, self._rows, self.edits = texts, rows, edits
        self._finder = Worker(self._fail)
        self._found: list[Group] = []
        self.groups: list[Group] = []
        self.progress, self.working, self.problem = 0.0, False, ""

    def find(self) -> None:
        self.progress, self.working, self.problem, self.groups = 0.0, True, "", []
        self._finder.track(self._search, self._show_progress, self._finish)
        self.changed()

    def cancel(self) -> None:
        self._finder.cancel()
        self.working = False

    def recount(self, factor: float) -> None:
        self.edits.count = min(max(round(len(self._found) * factor), 2), MOST)
        self.find()

    def rename(self, group: Group, typed: str) -> None:
        """Another topic's name merges the two."""
        name = spelling(typed, [other.name for other in self.groups if other is not group])
        self.edits.names |= dict.fromkeys(group.parts, name)
        self._regroup()

    def split(self, group: Group) -> None:
        self.edits.names = {x: y for x, y in self.edits.names.items() if x not in group.parts}
        self._regroup()

    def drop_or_keep(self, group: Group) -> None:
        others = [name for name in self.edits.dropped if name not in group.parts]
        self.edits.dropped = others if group.is_dropped else others + group.parts
        self._regroup()

    def examples(self, known: Sequence[str] = ()) -> list[Example]:
        """Some rows of each topic that is kept. The others stay free to follow corrections."""
        names = {part: x.name for x in self.groups if not x.is_dropped for part in x.parts}
        return [
            Example(self._texts[row], (spelling(names[topic.name], known),))
            for topic in self._found
            if topic.name in names
            for row in spread(
                topic.rows, min(max(len(topic.rows) // 2, FEWEST_EXAMPLES), MOST_EXAMPLES)
            )
        ]

    def counter(self) -> Callable[[Progress], list[tuple[str, ...]]]:
        """For a worker: each row's topic, by its name as it is now. A dropped one's have none."""
        found, edits = [] if self.working else self._found, deepcopy(self.edits)

        def count(progress: Progress) -> list[tuple[str, ...]]:
            names: list[tuple[str, ...]] = [()] * len(self._texts)
            for group in _edited(found or self._search(progress), edits):
                for row in () if group.is_dropped else group.rows:
                    names[row] = (group.name,)
            return names

        return count

    def _search(self, progress: Progress) -> list[Group]:
        rows = self._rows()
        found = wordmote.topics([self._texts[i] for i in rows], self.edits.count, progress=progress)
        members: list[list[int]] = [[] for _ in found]
        for row, topic in zip(rows, found.ids, strict=True):
            if topic >= 0:
                members[topic].append(row)
        for each, typical in zip(members, (topic.examples for topic in found), strict=True):
            each.sort(key=lambda row: self._texts[row] not in typical)
        pairs = zip(found, members, strict=True)
        return [Group(topic.name, [topic.name], topic.keywords, each) for topic, each in pairs]

    def _regroup(self) -> None:
        self.groups = _edited(self._found, self.edits)
        self.changed()

    def _show_progress(self, share: float) -> None:
        self.progress = share
        self.changed()

    def _finish(self, found: list[Group]) -> None:
        self._found, self.working = found, False
        self._regroup()

    def _fail(self, problem: str) -> None:
        self.working, self.problem = False, problem
        self.changed()


def spread(items: Sequence[T], most: int, start: int = 0) -> list[T]:
    """At most so many, evenly from first to last. Another `start` gives those in between."""
    if len(items) <= most:
        return list(items)
    return [items[(start + i * len(items) // most) % len(items)] for i in range(most)]


def _edited(found: list[Group], edits: Edits) -> list[Group]:
    named: dict[str, list[Group]] = {}
    for topic in found:
        named.setdefault(edits.names.get(topic.name, topic.name), []).append(topic)
    return [
        Group(
            name,
            [topic.name for topic in topics],
            _in_turn([topic.keywords for topic in topics]),
            _in_turn([topic.rows for topic in topics]),
            all(topic.name in edits.dropped for topic in topics),
        )
        for name, topics in named.items()
    ]


def _in_turn(lists: list[list[T]]) -> list[T]:
    if len(lists) == 1:
        return lists[0]
    return list(dict.fromkeys(x for x in chain(*zip_longest(*lists)) if x is not None))
