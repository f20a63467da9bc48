"""Where the person was in the last file, so that the next start can go back there."""

from dataclasses import asdict
from typing import Any, NamedTuple

from wordmote.tables import Reading
from wordmote_app.state.grouping import Edits
from wordmote_app.state.worksheet import Filter


class Bookmark(NamedTuple):
    address: str  # As the host knows the file.
    reading: Reading
    topics: Edits
    on_show: bool  # Whether Files was the tab in use.
    filter: Filter | None  # Of the list of rows, if that was open.
    place: int  # The first row in sight.
    task: str = ""  # "topics" or "labelling", if that page was open.

    def as_json(self) -> dict[str, Any]:
        """A search is typed text, so it is not kept, and neither is a place among its results."""
        wanted = self.filter and self.filter._replace(topic=None, query="")
        return self._asdict() | {
            "reading": self.reading._asdict(),
            "topics": asdict(self.topics),
            "filter": wanted and wanted._asdict(),
            "place": self.place if wanted == self.filter else 0,
        }

    @classmethod
    def from_json(cls, saved: Any) -> "Bookmark | None":
        try:
            reading: dict[str, Any] = {
                x: tuple(y) if isinstance(y, list) else y for x, y in saved["reading"].items()
            }
            topics = saved["topics"]
            return cls(
                str(saved["address"]),
                Reading(**reading),
                Edits(topics["count"], dict(topics["names"]), list(topics["dropped"])),
                bool(saved["on_show"]),
                Filter(**saved["filter"]) if saved["filter"] else None,
                int(saved["place"]),
                str(saved["task"]),
            )
        except (AttributeError, KeyError, TypeError, ValueError):
            return None
