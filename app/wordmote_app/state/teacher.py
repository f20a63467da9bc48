"""Changes to what has been taught, and their undoing. A change shows once it is on the disk."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from wordmote import InputError
from wordmote_app.state.bin import Bin, Binned
from wordmote_app.state.library import Library
from wordmote_app.state.navigator import Navigator, Offer
from wordmote_app.state.store import as_json
from wordmote_app.state.training_set import Example, Labels, TrainingSet
from wordmote_app.state.values import guessed
from wordmote_app.state.worker import Worker
from wordmote_app.wording import counted, named, quoted

Edit = Callable[[TrainingSet], TrainingSet | None]
UNDO_STEPS = 100


class Step(NamedTuple):
    path: str  # Of the classifier.
    before: TrainingSet | None
    after: TrainingSet | None
    message: str
    binned: Binned | None = None  # What goes into the bin.
    restored: Binned | None = None  # What comes out of it.

    @property
    def makes(self) -> bool:
        return self.before is None and self.after is not None and self.after.start is None

    def reversed(self) -> "Step":
        return Step(self.path, self.after, self.before, self.message, self.restored, self.binned)


class Teacher:
    """Each classifier has a history of its own, so Undo never reaches one that is out of sight."""

    def __init__(self, library: Library, navigator: Navigator) -> None:
        self._library, self._notify = library, navigator.notify
        self.bin = Bin(library.store.folder.with_name("bin"))
        self._writer = Worker(self._refuse, dutiful=True)
        # Only the writer changes these, so an undo always follows the change that it undoes.
        self._done = defaultdict[str, deque[Step]](lambda: deque(maxlen=UNDO_STEPS))
        self._undone = defaultdict[str, deque[Step]](deque)

    @property
    def can_undo(self) -> bool:
        """Not as far as the classifier's making: it would take its history out of reach."""
        steps = self._done.get(self._in_use)
        return bool(steps and not steps[-1].makes)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone.get(self._in_use))

    def teach(self, texts: Sequence[str], labels: Labels, quietly: bool = False) -> None:
        what = quoted(texts[0]) if len(texts) == 1 else counted(len(texts), "row")
        classifier = self._library.predictor.classifier

        def edit(old: TrainingSet) -> TrainingSet:
            # With no marks, a text would teach that its words are no values. A correction does not.
            unmarked = (x for x in texts if x.strip() not in old.entities and old.start is None)
            guesses = {
                text: guessed(classifier, text, labels)
                for text in unmarked
                if old.taught.get(text.strip()) != labels
            }
            return old.teaching(*(Example(text, labels) for text in texts)).marking(guesses)

        self.change(edit, f"Taught {what} as {named(labels, 40)}.", quietly=quietly)

    def create(self, contents: TrainingSet, then: Callable[[], object] = lambda: None) -> str:
        """Makes a classifier, which comes into use. Returns its path."""
        path = str(self._library.store.path_for(None))

        def made() -> None:
            self._library.use(path)
            then()

        self.change(lambda _: contents, f"Made {quoted(contents.name)}.", path, then=made)
        return path

    def take_over(self, given: TrainingSet) -> None:
        """A colleague's classifier is added as a new one. Corrections join those already here."""
        library = self._library
        path = library.path_of(library.store.path_for(None), given)
        self.change(
            lambda old: (old if given.start else given).joining(given),
            f"Added {quoted(given.name)}, with its {counted(len(given.examples), 'example')}.",
            path,
            then=partial(library.use, path),
        )

    def change(
        self,
        edit: Edit,
        message: str,
        path: str | None = None,
        *,
        quietly: bool = False,
        then: Callable[[], None] = lambda: None,
        failed: Callable[[], None] = lambda: None,
    ) -> None:
        """Edits the classifier at `path`, or else the one in use."""
        path = path or self._in_use
        self._take(path, lambda old: Step(path, old, edit(old), message), quietly, then, failed)

    def delete(self, label: str | None = None) -> None:
        """Moves a label to the bin, or with None, all that the classifier was taught."""
        path = self._in_use
        place = self.bin.place_for(self._library.file_of(path), whole=label is None)

        def step(old: TrainingSet) -> Step:
            binned = Binned(place, old if label is None else old.only(label))
            rest = None if label is None else old.without_label(label)
            return Step(path, old, rest, f"Moved {binned.title} to the bin.", binned)

        self._take(path, step)

    def restore(self, binned: Binned) -> None:
        """Joins it to whatever its classifier now holds, and brings that classifier into use."""
        library, contents = self._library, binned.contents
        path = library.path_of(library.store.folder / binned.origin, contents)

        def step(old: TrainingSet) -> Step:
            if not binned.file.exists():
                raise InputError("That is no longer in the bin.")
            joined = old.joining(contents) if library.file_of(path).exists() else contents
            return Step(path, old, joined, f"Restored {binned.title}.", restored=binned)

        self._take(path, step, then=partial(library.use, path))

    def destroy(self, binned: Binned) -> None:
        self._writer.submit(
            partial(self.bin.write, binned.file, None), lambda _: self._library.changed()
        )

    def undo(self, path: str | None = None) -> None:
        """Only a notice, which gives the `path`, can undo the making of a classifier."""
        self._retrace(path or self._in_use, back=True, unmakes=bool(path))

    def redo(self, path: str | None = None) -> None:
        self._retrace(path or self._in_use, back=False)

    @property
    def _in_use(self) -> str:
        return self._library.in_use["classifier"]

    def _take(
        self,
        path: str,
        step_from: Callable[[TrainingSet], Step],
        quietly: bool = False,
        then: Callable[[], None] = lambda: None,
        failed: Callable[[], None] = lambda: None,
    ) -> None:
        library = self._library
        file, shown = library.file_of(path), library.training_set_of(path)

        def write() -> Step:
            # From the disk, since an earlier change or a second window may be ahead of the screen.
            before = library.store.read(file)
            step = step_from(before or TrainingSet(shown.name, shown.start))._replace(before=before)
            if (new := step.after) and new.start is not None and not (new.labels or new.examples):
                step = step._replace(after=None)
            if step.after != before or step.restored:
                self._write(step)
                self._done[path].append(step)
                self._undone[path].clear()
            return step

        def show(step: Step) -> None:
            library.adopt(file, step.after)
            then()
            if step.after != step.before:
                self._notify(
                    "" if quietly else step.message, Offer("Undo", partial(self.undo, path))
                )

        def refuse(why: str) -> None:
            self._refuse(why)
            failed()

        self._writer.submit(write, show, refuse)

    def _retrace(self, path: str, back: bool, unmakes: bool = False) -> None:
        library, file = self._library, self._library.file_of(path)
        source, target = (self._done, self._undone) if back else (self._undone, self._done)

        def write() -> Step | None:
            if not source[path] or back and source[path][-1].makes and not unmakes:
                return None
            step = source[path][-1].reversed() if back else source[path][-1]
            found = library.store.read(file)
            if (found and as_json(found)) != (step.before and as_json(step.before)):
                source[path].clear()
                raise InputError("Another window has changed this classifier since.")
            self._write(step)
            target[path].append(source[path].pop())
            return step

        def show(step: Step | None) -> None:
            if step:
                library.adopt(file, step.after)
                if step.after and path != self._in_use:
                    library.use(path)
                what = step.message[0].lower() + step.message[1:]
                if back:
                    self._notify(f"Undone: {what}", Offer("Redo", partial(self.redo, path)))
                else:
                    self._notify(f"Redone: {what}", Offer("Undo", partial(self.undo, path)))

        self._writer.submit(write, show)

    def _write(self, step: Step) -> None:
        """In this order, a power cut can leave examples in both places, but never in neither."""
        if step.binned:
            self.bin.write(*step.binned)
        self._library.store.write(self._library.file_of(step.path), step.after)
        if step.restored:
            self.bin.write(step.restored.file, None)

    def _refuse(self, why: str) -> None:
        self._notify(f"Nothing was changed. {why}")
