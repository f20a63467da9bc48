"""Slow work, off the UI thread."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, TypeVar

from kivy.clock import Clock

from wordmote import WordmoteError
from wordmote_app.wording import brief, plain_message, quoted

T = TypeVar("T")
Failed = Callable[[str], None]
PROGRESS_SECONDS = 0.4


class _Unwanted(Exception):
    """Ends a job whose result nobody is waiting for."""


class Worker:
    """Runs one job at a time, and reports on the UI thread.

    A newer job replaces one that is waiting, and silences one that is running, so a slow old
    answer never replaces a newer one. A `dutiful` worker, which is for writing, does every job in
    order, and finishes them before the process ends.
    """

    def __init__(self, failed: Failed, dutiful: bool = False) -> None:
        self._failed, self._dutiful = failed, dutiful
        self._lock = threading.Lock()
        self._running = False
        self._waiting: deque[Callable[[], None]] = deque(maxlen=None if dutiful else 1)
        self._newest = object()

    def submit(
        self, work: Callable[[], T], done: Callable[[T], None], failed: Failed | None = None
    ) -> None:
        self._start(object(), work, done, failed)

    def follow(
        self,
        steps: Generator[T, None, None],
        progress: Callable[[T], None],
        done: Callable[[T], None],
    ) -> None:
        """Runs a generator, and shows a step now and then. `done` gets the last, or None."""
        ticket = object()

        def work() -> Any:
            due, step = 0.0, None
            with closing(steps):
                for step in steps:
                    if not self._wants(ticket):
                        break
                    if time.monotonic() >= due:
                        due = time.monotonic() + PROGRESS_SECONDS
                        self._report(ticket, progress, step)
            return step

        self._start(ticket, work, done, None)

    def track(
        self,
        work: Callable[[Callable[[float], None]], T],
        progress: Callable[[float], None],
        done: Callable[[T], None],
    ) -> None:
        """Runs work that tells a function its share done. That function ends a replaced job."""
        ticket, due = object(), 0.0

        def tell(share: float) -> None:
            nonlocal due
            if not self._wants(ticket):
                raise _Unwanted
            if time.monotonic() >= due:
                due = time.monotonic() + PROGRESS_SECONDS
                self._report(ticket, progress, share)

        self._start(ticket, lambda: work(tell), done, None)

    def cancel(self) -> None:
        with self._lock:
            self._waiting.clear()
            self._newest = object()

    def _wants(self, ticket: object) -> bool:
        return self._dutiful or ticket is self._newest

    def _report(self, ticket: object, deliver: Callable[[T], None], value: T) -> None:
        def report(_: float) -> None:
            if self._wants(ticket):
                deliver(value)

        Clock.schedule_once(report)

    def _start(
        self,
        ticket: object,
        work: Callable[[], T],
        done: Callable[[T], None],
        failed: Failed | None,
    ) -> None:
        def job() -> None:
            try:
                result = work()
            except Exception as error:  # A dead thread would leave the screen waiting for ever.
                self._report(ticket, failed or self._failed, brief(_explain(error), 400))
            else:
                self._report(ticket, done, result)

        with self._lock:
            self._newest = ticket
            self._waiting.append(job)
            if not self._running:
                self._running = True
                daemon = not self._dutiful
                threading.Thread(target=self._drain, name="worker", daemon=daemon).start()

    def _drain(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._running = False
                    return
                job = self._waiting.popleft()
            job()


def is_working() -> bool:
    """Whether any worker is."""
    return any(thread.name == "worker" for thread in threading.enumerate())


def _explain(error: Exception) -> str:
    if isinstance(error, WordmoteError | OSError):
        return plain_message(str(error))
    if isinstance(error, KeyError):
        return f"{quoted(str(error.args[0]))} is not a word that it knows."
    return f"Something went wrong ({type(error).__name__}: {error})."
