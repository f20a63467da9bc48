"""All that a page may use."""

from dataclasses import dataclass

from wordmote_app.host import Host
from wordmote_app.state.library import Library
from wordmote_app.state.navigator import Navigator
from wordmote_app.state.saver import Saver
from wordmote_app.state.settings import Settings
from wordmote_app.state.teacher import Teacher


@dataclass(frozen=True)
class Context:
    host: Host
    navigator: Navigator
    settings: Settings
    library: Library
    teacher: Teacher
    saver: Saver
