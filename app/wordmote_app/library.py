"""The two bundles in use, a classifier and word vectors, and the others that can be chosen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from kivy.event import EventDispatcher
from kivy.properties import DictProperty, ObjectProperty

from wordmote import Classifier, Vectors
from wordmote.bundle import Bundle, shipped
from wordmote_app.host import Document
from wordmote_app.settings import Settings
from wordmote_app.worker import Worker

BUILT_IN = {"classifier": shipped("sentiment.mote"), "vectors": shipped("glove.mote")}
Loaded = Classifier | Vectors


def natural_role(bundle: Bundle) -> str:
    return "classifier" if bundle.manifest.labels else "vectors"


class Library(EventDispatcher):
    """A bundle takes over only once it has loaded, so a bad file changes nothing."""

    classifier = ObjectProperty(None)
    vectors = ObjectProperty(None)
    opened = DictProperty()

    def __init__(self, settings: Settings, backend: str, notify: Callable[[str], None]) -> None:
        super().__init__(opened=settings.opened)
        self._settings, self._backend, self._notify = settings, backend, notify
        self._workers = {role: Worker(notify) for role in BUILT_IN}
        self._opener = Worker(notify)

    def start(self, asked: Bundle | None) -> None:
        for role in BUILT_IN:
            if asked and natural_role(asked) == role:
                self.use(asked.path, role)
            else:
                self._restore(role)

    def open(self, document: Document) -> None:
        def inspect() -> Bundle:
            bundle = Bundle(document.local(self._settings.copy_folder()))
            bundle.verify()
            return bundle

        self._opener.submit(inspect, lambda bundle: self.use(bundle.path, natural_role(bundle)))

    def use(self, path: str, role: str) -> None:
        self._workers[role].submit(partial(self._load, path, role), partial(self._adopt, role))

    def choices(self, role: str) -> list[str]:
        """A classifier holds word vectors too, so it can take either role."""
        roles = {path: own for own, path in BUILT_IN.items()} | self.opened
        fitting = [path for path, own in roles.items() if role in (own, "vectors")]
        return sorted(fitting, key=lambda path: roles[path] != role)

    def forget(self, path: str) -> None:
        """Takes a bundle off the list. The user's file stays where it is."""
        self._settings.opened.pop(path, None)
        for role, built_in in BUILT_IN.items():
            if self._settings.in_use.get(role) == path:
                del self._settings.in_use[role]
                self.use(built_in, role)
        self._save()

    def _restore(self, role: str) -> None:
        """The choice is kept even if its file is missing: its card or disk may come back."""

        def fall_back(message: str) -> None:
            self._notify(f"{message} The built-in bundle is in use.")
            worker.submit(partial(self._load, BUILT_IN[role], role), partial(setattr, self, role))

        worker, path = self._workers[role], self._settings.in_use.get(role)
        load = partial(self._load, path or BUILT_IN[role], role)
        worker.submit(load, partial(setattr, self, role), fall_back if path else None)

    def _load(self, path: str, role: str) -> Loaded:
        if role == "vectors":
            return Vectors(Bundle(path))
        return Classifier(Bundle(path), self._backend)

    def _adopt(self, role: str, loaded: Loaded) -> None:
        path = loaded.bundle.path
        if path == BUILT_IN[role]:
            self._settings.in_use.pop(role, None)
        else:
            self._settings.in_use[role] = path
        if path not in BUILT_IN.values():
            self._settings.opened[path] = natural_role(loaded.bundle)
        self._save()
        setattr(self, role, loaded)

    def _save(self) -> None:
        self._settings.save()
        self.opened = self._settings.opened


def file_name(loaded: Loaded | None) -> str:
    return Path(loaded.bundle.path).name if loaded is not None else ""
