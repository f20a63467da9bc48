"""Slow work, off the UI thread."""

import threading
from collections.abc import Callable
from typing import TypeVar

from kivy.clock import Clock

from wordmote import WordmoteError
from wordmote_app.settings import without_copy_folders
from wordmote_app.wording import brief

T = TypeVar("T")


class Worker:
    """Runs one job at a time and reports on the UI thread. Only the newest job counts.

    A newer job replaces one that is waiting, and silences one that is running, so a slow old
    answer never replaces a newer one.
    """

    def __init__(self, failed: Callable[[str], None]) -> None:
        self._failed = failed
        self._lock = threading.Lock()
        self._running = False
        self._waiting: Callable[[], None] | None = None
        self._newest: Callable[[], None] | None = None

    def submit(
        self,
        work: Callable[[], T],
        done: Callable[[T], None],
        failed: Callable[[str], None] | None = None,
    ) -> None:
        def report(deliver: Callable[[], None]) -> None:
            if self._newest is job:
                self._newest = None
                deliver()

        def job() -> None:
            try:
                result = work()
            except Exception as error:  # A dead thread would leave the screen waiting for ever.
                message = brief(_explain(error), 400)
                Clock.schedule_once(lambda _: report(lambda: (failed or self._failed)(message)))
            else:
                Clock.schedule_once(lambda _: report(lambda: done(result)))

        with self._lock:
            self._waiting = self._newest = job
            if not self._running:
                self._running = True
                threading.Thread(target=self._drain, name="worker", daemon=True).start()

    def cancel(self) -> None:
        with self._lock:
            self._waiting = self._newest = None

    def _drain(self) -> None:
        while True:
            with self._lock:
                job, self._waiting = self._waiting, None
                if job is None:
                    self._running = False
                    return
            job()


def _explain(error: Exception) -> str:
    if isinstance(error, WordmoteError | OSError):
        return without_copy_folders(str(error))
    if isinstance(error, KeyError):
        return f'This bundle does not know "{brief(str(error.args[0]))}".'
    return f"Something went wrong ({type(error).__name__}: {error})."
