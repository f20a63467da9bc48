"""Changes to what has been taught, and their undoing. A change shows once it is on the disk."""

from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from wordmote import InputError
from wordmote_app.state.library import Library
from wordmote_app.state.training_set import Example, Labels, TrainingSet
from wordmote_app.state.worker import Worker
from wordmote_app.wording import named, quoted

Edit = Callable[[TrainingSet], TrainingSet | None]
UNDO_STEPS = 100


class Step(NamedTuple):
    path: str  # Of the classifier.
    file: Path
    before: TrainingSet | None
    after: TrainingSet | None
    message: str


class Teacher:
    def __init__(
        self, library: Library, notify: Callable[[str], None], confirm: Callable[[str], None]
    ) -> None:
        """`confirm` shows a message beside an offer to undo."""
        self._library, self._notify, self._confirm = library, notify, confirm
        self._writer = Worker(self._refuse, dutiful=True)
        # Only the writer changes these, so an undo always follows the change that it undoes.
        self._steps: deque[Step] = deque(maxlen=UNDO_STEPS)

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    def teach(self, text: str, labels: Labels) -> None:
        message = f"Taught: {quoted(text)} is {named(labels, 40)}."
        self.change(lambda training_set: training_set.teaching(Example(text, labels)), message)

    def add(self, example: Example, failed: Callable[[], None]) -> None:
        """With no message, which would cover the list that the example appears in."""
        self.change(lambda training_set: training_set.adding([example]), "", failed=failed)

    def create(self, name: str, examples: Sequence[Example] = (), message: str = "") -> None:
        path = str(self._library.store.path_for(None))
        self.change(
            lambda _: TrainingSet(name).adding(examples), message or f"Made {quoted(name)}.", path
        )

    def change(
        self,
        edit: Edit,
        message: str,
        path: str | None = None,
        failed: Callable[[], None] = lambda: None,
    ) -> None:
        """Edits the classifier in use, or the one at `path`, which then comes into use."""
        library, changed = self._library, path or self._library.in_use["classifier"]
        file, shown = library.file_of(changed), library.training_set_of(changed)

        def write() -> Step:
            # From the disk, since an earlier change or a second window may be ahead of the screen.
            before = library.store.read(file)
            after = edit(before or TrainingSet(shown.name, shown.start))
            if after and after.start is not None and not (after.labels or after.examples):
                after = None
            step = Step(changed, file, before, after, message)
            if after != before:
                library.store.write(file, after)
                self._steps.append(step)
            return step

        def show(step: Step) -> None:
            if step.after != step.before:
                self._confirm(message)
            library.adopt(file, step.after)
            if path and path != library.in_use["classifier"]:
                library.use(path)

        def refuse(why: str) -> None:
            self._refuse(why)
            failed()

        self._writer.submit(write, show, refuse)

    def undo(self) -> None:
        library = self._library

        def write() -> Step | None:
            if not self._steps:
                return None
            step = self._steps[-1]
            if library.store.read(step.file) != step.after:
                self._steps.pop()
                raise InputError("Another window has changed this classifier since.")
            library.store.write(step.file, step.before)
            return self._steps.pop()

        def show(step: Step | None) -> None:
            if step:
                self._notify(f"Undone. {step.message}".strip())
                library.adopt(step.file, step.before)
                if step.before and step.path != library.in_use["classifier"]:
                    library.use(step.path)

        self._writer.submit(write, show)

    def _refuse(self, why: str) -> None:
        self._notify(f"Nothing was changed. {why}")
