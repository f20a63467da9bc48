"""The classifiers and word lists that can be chosen, and the two that are in use."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import wordmote
from wordmote import BundleError, Classifier, InputError, WordmoteError
from wordmote.bundle.reader import Bundle, shipped
from wordmote.learning.report import Report
from wordmote_app.host import Document, LocalFile
from wordmote_app.state import handover
from wordmote_app.state.changing import Changing
from wordmote_app.state.predictor import Predictor
from wordmote_app.state.settings import Settings
from wordmote_app.state.store import SENTIMENT, Store
from wordmote_app.state.training import Doubt, doubts, missing, train
from wordmote_app.state.training_set import Example, TrainingSet
from wordmote_app.state.worker import Worker
from wordmote_app.wording import counted, plain_message

BUILT_IN = {"classifier": shipped("sentiment.mote"), "vectors": shipped("glove.mote")}
NAMES = {BUILT_IN["classifier"]: "Sentiment", BUILT_IN["vectors"]: "English words"}
# From this many examples on, what is learned is kept, so that the next start need not wait for it.
SLOW = 300


class Choice(NamedTuple):
    path: str  # Of a bundle, or of the examples that make a classifier of one's own.
    name: str
    note: str


class Trained(NamedTuple):
    predictor: Predictor
    report: Report | None = None
    is_recalled: bool = False  # It was learned in an earlier run, whose report is not kept.


def role_of(path: str | Path) -> str:
    """Checks a bundle whole, and says what it is for."""
    return "classifier" if "labels" in wordmote.describe(path) else "vectors"


class Library(Changing):
    def __init__(self, settings: Settings, backend: str, notify: Callable[[str], None]) -> None:
        super().__init__()
        self._settings, self._backend, self._notify = settings, backend, notify
        self._learner, self._opener = Worker(self._fail), Worker(notify, dutiful=True)
        self.store = Store(settings.folder / "taught")
        self.taught: dict[Path, TrainingSet] = {}
        self.in_use = dict(BUILT_IN)
        self.predictor = Predictor(TrainingSet(""))
        self.report: Report | None = None
        self._doubts: dict[Example, Doubt] = {}
        self._unlabelled: Sequence[str] = ()
        self._learning: Callable[[], Trained] = lambda: Trained(self.predictor)
        self.busy = True  # The classifier is being opened, or has examples still to learn.
        self.problem, self._is_recalled = "", False

    @property
    def obstacle(self) -> str:
        """Why there is no classifier to answer, if there is none."""
        if self.predictor.classifier:
            return ""
        if self.busy:
            return "Learning from your examples…" if self.predictor.training_set.examples else ""
        return (
            self.problem or f"This classifier is not ready. {missing(self.predictor.training_set)}"
        )

    def ensure_report(self) -> None:
        if self._is_recalled:
            self._learn()

    def doubts(self) -> dict[Example, Doubt]:
        """The examples that look wrong, less those that have since been changed or confirmed."""
        now = self.predictor.training_set
        present = set(now.examples) if self._doubts else ()
        return {
            example: doubt
            for example, doubt in self._doubts.items()
            if example in present
            and not (example.text in now.confirmed and example.text in now.taught)
        }

    @property
    def has_unlabelled(self) -> bool:
        """Whether the classifier learns from the open file's rows too."""
        return bool(self._unlabelled) and self.predictor.training_set.start is None

    def once_learned(self) -> Callable[[], Predictor]:
        """For a worker to call: it returns when all that has been taught so far is learned."""
        learning = self._learning
        return lambda: learning().predictor

    def without_unlabelled(self) -> Callable[[], Predictor]:
        """Likewise, but learned from the examples alone."""
        predictor = self.predictor
        training_set, start = predictor.training_set, predictor.start
        return lambda: Predictor(training_set, train(training_set, start)[0], start)

    def count_as_unlabelled(self, texts: Sequence[str]) -> None:
        """They show a classifier of one's own what else it is given, so that it turns more away."""
        is_new, self._unlabelled = list(texts) != list(self._unlabelled), texts
        training_set = self.predictor.training_set
        if is_new and training_set.start is None and not missing(training_set):
            self._learn()

    def start(self, asked: str | None = None) -> None:
        def begin(found: tuple[dict[Path, TrainingSet], list[str]]) -> None:
            self.taught, problems = found
            for role in BUILT_IN:
                self._restore(role)
            if problems:
                self._notify(problems[0])

        self._opener.submit(self.store.read_all, begin)
        if asked:
            self.open(LocalFile(Path(asked)))

    def open(self, document: Document, then: Callable[[str], None] = lambda role: None) -> None:
        """A file takes over only once it has been checked, so a bad one changes nothing."""

        def adopt(found: tuple[str, str]) -> None:
            path, role = found
            if path not in NAMES:
                self._settings.opened[path] = role
            self.use(path, role)
            then(role)

        def inspect() -> tuple[str, str]:
            path = str(document.local(self._settings.copy_folder()))
            return path, role_of(path)

        self._opener.submit(inspect, adopt)

    def receive(self, document: Document, then: Callable[[TrainingSet], None]) -> None:
        """Unpacks a colleague's classifier, and passes on its examples."""

        def unpack() -> TrainingSet:
            with self._settings.scratch() as folder:
                found = handover.read(document.local(folder), self._settings.copy_folder())
            if (path := _bundle(found)) and role_of(path) != "classifier":
                raise InputError(f"{document.name} holds no classifier.")
            return found

        def adopt(found: TrainingSet) -> None:
            if (path := _bundle(found)) and path not in NAMES:
                self._settings.opened[path] = "classifier"
            then(found)

        self._opener.submit(unpack, adopt)

    def use(self, path: str, role: str = "classifier") -> None:
        self._settings.in_use[role] = path
        if path == BUILT_IN[role]:
            del self._settings.in_use[role]
        self._settings.save()
        self._take(path, role)

    def forget(self, path: str) -> None:
        """Takes a bundle off the list. The user's file stays where it is."""
        if self.file_of(path) in self.taught:
            self._notify("It has corrections of yours. Choose it, and delete them in Teach first.")
            return
        self._settings.opened.pop(path, None)
        for role, built_in in BUILT_IN.items():
            if path in (self.in_use[role], self._settings.in_use.get(role)):
                self.use(built_in, role)
        self._settings.save()
        self.changed()

    def choices(self, role: str) -> list[Choice]:
        """A classifier's file holds word vectors too, so it can take either role."""
        roles = {path: own for own, path in BUILT_IN.items()} | self._settings.opened
        roles |= {self.path_of(file, x): "classifier" for file, x in self.taught.items()}
        paths = [path for path, own in roles.items() if role in (own, "vectors")]
        if role == "vectors":
            paths = [path for path in paths if Path(path) not in self.taught]
        paths.sort(key=lambda path: roles[path] != role)
        return [Choice(path, self.training_set_of(path).name, self._note(path)) for path in paths]

    def can_forget(self, path: str) -> bool:
        return path in self._settings.opened

    def file_of(self, path: str) -> Path:
        own = Path(path).parent == self.store.folder and path.endswith(".json")
        return Path(path) if own else self.store.path_for(_start(path))

    def path_of(self, file: Path, training_set: TrainingSet) -> str:
        """Of the classifier that a file's examples make, or correct."""
        return _bundle(training_set) or str(file)

    def training_set_of(self, path: str) -> TrainingSet:
        blank = TrainingSet(NAMES.get(path, Path(path).stem), _start(path))
        return self.taught.get(self.file_of(path), blank)

    def inputs(self) -> list[Document]:
        """The files that answers come from, which no output may replace."""
        return [LocalFile(path) for path in [*map(Path, self.in_use.values()), *self.taught]]

    def adopt(self, file: Path, training_set: TrainingSet | None) -> None:
        """Takes up a training set that has been written, or with None, deleted."""
        if training_set is None:
            self.taught.pop(file, None)
        else:
            self.taught[file] = training_set
        path = self.in_use["classifier"]
        if training_set is None and path == str(file):
            self.use(BUILT_IN["classifier"])
        elif file == self.file_of(path):
            old, new = self.predictor.training_set, self.training_set_of(path)
            self.predictor = Predictor(new, self.predictor.classifier, self.predictor.start)
            if self.busy or not old.teaches_as(new):
                self._learn()
            else:
                self.changed()
        else:
            self.changed()

    def _restore(self, role: str) -> None:
        """The choice is kept even if its file is missing: its card or disk may come back."""
        path = self._settings.in_use.get(role, BUILT_IN[role])
        if not (Path(path) in self.taught if path.endswith(".json") else Path(path).exists()):
            self._notify(f"{Path(path).name} can't be opened, so the built-in one is in use.")
            path = BUILT_IN[role]
        self._take(path, role)

    def _take(self, path: str, role: str) -> None:
        self.in_use[role] = path
        if role == "classifier":
            # Learning can't be interrupted, and the new choice should not wait for it.
            self._learner.cancel()
            self._learner = Worker(self._fail)
            self.predictor = Predictor(self.training_set_of(path))
            self.report, self._doubts = None, {}
            self._learn(in_haste=True)
        else:
            self.changed()

    def _learn(self, in_haste: bool = False) -> None:
        self.busy, self.problem, self._is_recalled = True, "", False
        file, lock = self.file_of(self.in_use["classifier"]), threading.Lock()
        trained = cache(partial(self._trained, self.predictor, self._unlabelled, file, in_haste))

        def learning() -> Trained:
            with lock:  # Whoever asks first does the work.
                return trained()

        self._learning = learning
        self._learner.submit(learning, self._finish)
        self.changed()

    def _trained(
        self, predictor: Predictor, unlabelled: Sequence[str], file: Path, in_haste: bool
    ) -> Trained:
        """In haste, the classifier that was learned last time will do."""
        training_set, start = predictor.training_set, predictor.start
        if start is None and (path := _bundle(training_set)):
            start = wordmote.load(path, self._backend)
        is_slow = len(training_set.examples) >= SLOW
        kept = self.store.learned(file, training_set, start) if is_slow else None
        if in_haste and kept:
            with suppress(BundleError):
                (bundle := Bundle(kept)).verify()
                recalled = Predictor(training_set, Classifier(bundle, self._backend), start)
                return Trained(recalled, is_recalled=True)
        classifier, report = train(training_set, start, unlabelled)
        if classifier and classifier is not start:
            if kept:
                with suppress(WordmoteError):  # It only saves time.
                    classifier.save(kept)
                    if self.store.read(file) != training_set:  # It changed, or went, meanwhile.
                        kept.unlink(missing_ok=True)
            classifier = Classifier(classifier.bundle, self._backend)
        return Trained(Predictor(training_set, classifier, start), report)

    def _finish(self, trained: Trained) -> None:
        self.predictor, self.report, self._is_recalled = trained
        self._doubts = doubts(self.predictor.training_set.examples, self.report)
        self.busy = False
        self.changed()

    def _fail(self, problem: str) -> None:
        self.busy, self.problem = False, problem
        self._notify(problem)
        self.changed()

    def _note(self, path: str) -> str:
        training_set = self.training_set_of(path)
        count = len(training_set.examples)
        if training_set.start is None:
            labels = counted(len(training_set.labels), "label")
            return f"Yours · {labels} · {counted(count, 'example')}"
        place = "Built in" if path in NAMES else plain_message(path)
        return f"{counted(count, 'correction')} · {place}" if count else place


def _start(path: str) -> str:
    return SENTIMENT if path == BUILT_IN["classifier"] else path


def _bundle(training_set: TrainingSet) -> str | None:
    return BUILT_IN["classifier"] if training_set.start == SENTIMENT else training_set.start
