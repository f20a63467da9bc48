"""Shows the bundles in use, and opens others."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from kivy.app import App
from kivy.factory import Factory
from kivy.properties import BooleanProperty, StringProperty
from kivy.uix.boxlayout import BoxLayout

from wordmote import Classifier
from wordmote_app.library import BUILT_IN, Loaded
from wordmote_app.settings import without_copy_folders
from wordmote_app.widgets import Column, Page, Surface, Tappable, load_layout
from wordmote_app.wording import brief, size

if TYPE_CHECKING:
    from wordmote_app.app import WordmoteApp

LISTED_LABELS = 8


def facts(loaded: Loaded) -> dict[str, str]:
    vectors = loaded.vectors if isinstance(loaded, Classifier) else loaded
    found = {"Size": size(loaded.bundle.size), "Words": f"{len(vectors):,}"}
    if isinstance(loaded, Classifier):
        return found | {"Labels": f"{len(loaded.labels):,}", "Back end": loaded.backend}
    return found | {"Dimensions": f"{vectors.dimensions:,}", "Decimals": str(vectors.precision)}


class BundleRow(Tappable, BoxLayout):
    path = StringProperty()
    role = StringProperty()
    name = StringProperty()
    place = StringProperty()
    chosen = BooleanProperty(False)
    built_in = BooleanProperty(False)


class BundleCard(Surface, Column):
    """The choice of bundle for one role, and the facts of the one in use."""

    role = StringProperty()
    heading = StringProperty()
    labels = StringProperty()
    unlisted = BooleanProperty(False)

    def refresh(self, listed: int = LISTED_LABELS) -> None:
        library = App.get_running_app().library
        loaded = getattr(library, self.role)
        self.ids.rows.clear_widgets()
        for path in library.choices(self.role):
            built_in = path in BUILT_IN.values()
            folder = without_copy_folders(str(Path(path).parent)) or "Copied into the app"
            self.ids.rows.add_widget(
                BundleRow(
                    path=path,
                    role=self.role,
                    name=brief(Path(path).name),
                    place="Built in" if built_in else brief(folder[-100:], 100),
                    chosen=loaded is not None and loaded.bundle.path == path,
                    built_in=built_in,
                )
            )
        self.facts = {} if loaded is None else facts(loaded)
        self.ids.facts.clear_widgets()
        for name, value in self.facts.items():
            fact = Factory.Fact()
            fact.name, fact.value = name, value
            self.ids.facts.add_widget(fact)
        labels = loaded.labels if isinstance(loaded, Classifier) else []
        self.unlisted = listed == LISTED_LABELS < len(labels)
        self.labels = brief(",  ".join(brief(label) for label in labels[:listed]), 4000)
        self.labels += f" and {len(labels) - listed:,} more" * (len(labels) > listed)


class BundlesScreen(Page):
    def __init__(self, app: "WordmoteApp") -> None:
        super().__init__()
        app.library.bind(classifier=self._refresh, vectors=self._refresh, opened=self._refresh)
        self._refresh()

    def _refresh(self, *_: Any) -> None:
        self.ids.classifier.refresh()
        self.ids.vectors.refresh()


load_layout(__file__)
