"""One pass of a classifier over a file: its progress, its label counts and its results."""

import gzip
import io
import shutil
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO, cast

from wordmote import Classifier, InputError
from wordmote.results import Answers, classify_file, write_csv
from wordmote.tables import open_table, text_column
from wordmote_app.host import Document


class Tally:
    """A worker calls `run` and `save`. The UI thread reads the fields, and may set `cancelled`."""

    def __init__(self, classifier: Classifier, document: Document, column: str | None) -> None:
        self.classifier, self.document = classifier, document
        self.column = column  # Stays None if the user has to say which column holds the text.
        self.columns: list[str] = []
        self.counts: Counter[str | None] = Counter()
        self.progress = 0.0
        self.note = ""  # The reader's warning, such as a guess at the encoding.
        self.cancelled = False
        # Results wait in memory, so that they reach the disk only where the user puts them.
        self._results = io.BytesIO()

    def run(self, copy_folder: Path) -> None:
        try:
            with warnings.catch_warnings(record=True) as raised:
                warnings.simplefilter("always")
                self._classify(self.document.local(copy_folder))
            notes = (str(w.message) for w in raised if w.category in (UnicodeWarning, UserWarning))
            self.note = next(notes, "")
        finally:
            shutil.rmtree(copy_folder, ignore_errors=True)

    def save(self, target: Document) -> str:
        inputs = [self._path, Path(self.classifier.bundle.path)]
        with (
            gzip.open(io.BytesIO(self._results.getvalue())) as results,
            target.writing(inputs) as file,
        ):
            shutil.copyfileobj(results, file)
        return target.name

    def _classify(self, path: Path) -> None:
        self._path, chosen = path, self.column
        wanted = text_column(chosen, "")
        with open_table(path, [wanted]) as table, suppress(InputError):
            self.columns = [name for name in table.columns if name]
            self.column = table.columns[table.position(wanted)]
        if self.column is not None:
            with gzip.GzipFile(fileobj=self._results, mode="wb", compresslevel=1) as results:
                write_csv(self._counted(chosen), cast(BinaryIO, results))

    def _counted(self, column: str | None) -> Iterator[Answers]:
        with closing(classify_file(self.classifier, self._path, column)) as runs:
            for answers in runs:
                if self.cancelled:
                    return
                # A new Counter each time, as the UI thread may be reading the old one.
                self.counts = self.counts + Counter(p.label for p in answers.predictions)
                self.progress = answers.progress or 0.0
                yield answers
