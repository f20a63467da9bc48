"""Takes examples from a spreadsheet, and keeps its report until that is closed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from wordmote.tables import Choice, Question, Reading
from wordmote_app.context import Context
from wordmote_app.host import Document
from wordmote_app.state import encodings
from wordmote_app.state.changing import Changing
from wordmote_app.state.job import Ask
from wordmote_app.state.sheet import read_examples
from wordmote_app.state.training_set import Example, TrainingSet
from wordmote_app.state.worker import Worker
from wordmote_app.wording import brief, counted, plain_message, quoted

NOTES = 8


class Import(NamedTuple):
    document: Document
    reading: Reading
    contents: TrainingSet
    notes: list[str]
    encodings: list[Choice]  # If the file's is a guess.

    @property
    def headline(self) -> str:
        count = counted(len(self.contents.examples), "example")
        return f"Read {count} from {quoted(self.document.name)}."

    @property
    def report(self) -> str:
        notes = (brief(plain_message(note), 300) for note in self.notes[:NOTES])
        return "\n".join([self.headline, *notes])


class Importer(Changing):
    def __init__(self, context: Context, ask: Ask) -> None:
        super().__init__()
        self._context, self._ask = context, ask
        self._reader = Worker(self._fail, dutiful=True)
        self.problem = ""  # Why the last file could not be read.
        self.reports: dict[str, Import] = {}  # By the classifier's path.
        # What each of those imports brought that was new.
        self._added: dict[str, set[Example]] = {}

    def read(
        self, document: Document, path: str | None, reading: Reading, again: bool = False
    ) -> None:
        """Into the classifier at `path`, or a new one. `again` replaces its last import."""
        context, known = self._context, self._context.library.predictor.labels if path else ()

        def read() -> Import | Question:
            try:
                with context.settings.scratch() as folder:
                    file = document.local(folder)
                    contents, notes = read_examples(file, reading, known)
                    return Import(document, reading, contents, notes, encodings.choices(file))
            except Question as question:
                return question

        def add(found: Import | Question) -> None:
            context.navigator.notify("")
            if isinstance(found, Question):
                self._ask(found, reading, partial(self.read, document, path, again=again))
                return
            context.saver.imported.append(document)
            if path:
                edit = self._edit(path, found, again)
                context.teacher.change(edit, found.headline, path, quietly=True)
                self.reports[path] = found
            else:
                made = context.teacher.create(found.contents)
                self.reports[made], self._added[made] = found, set(found.contents.examples)

        self.problem = ""
        self.changed()
        context.navigator.notify("Reading…", lasting=True)
        self._reader.submit(read, add)

    def _fail(self, problem: str) -> None:
        self.problem = f"Nothing was read. {problem}"
        self._context.navigator.notify("")
        self.changed()

    def _edit(self, path: str, found: Import, again: bool) -> Callable[[TrainingSet], TrainingSet]:
        def edit(old: TrainingSet) -> TrainingSet:
            misread = self._added.get(path, set()) if again else set()
            rest, gone = old.without(*misread), {x for e in misread for x in e.labels}
            labels = tuple(x for x in rest.labels if rest.counts[x] or x not in gone)
            self._added[path] = set(found.contents.examples) - set(rest.examples)
            return replace(rest, labels=labels).joining(found.contents)

        return edit
