"""Times the app with its default classifier: start-up, and from a key to the answer on screen.

    python benchmarks/app.py

With no display, set SDL_VIDEODRIVER=offscreen. "Waited" is time on the clock, and includes the
wait for the next frame at 60 a second. "Longest frame" is the UI thread's CPU time, drawing
included: how long the window stands still.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from statistics import median
from typing import Any

from wordmote_app import environment

Timing = tuple[float, float, float]


def start() -> Any:
    environment.prepare()
    from kivy.base import runTouchApp

    from wordmote_app.app import WordmoteApp, native_host

    app = WordmoteApp(native_host())
    app._run_prepare()
    runTouchApp(embedded=True)
    answer(app, lambda: app.receive_text("a warm, funny and moving film"))
    return app


def answer(app: Any, action: Callable[[], object]) -> Timing:
    """Seconds waited, CPU seconds, and the longest frame, until a new answer has been drawn."""
    from kivy.base import EventLoop

    answers: list[object] = []
    app.page.prediction = None
    watch = app.page.fbind("prediction", lambda _, found: answers.append(found))
    clock, cpu, frames = time.perf_counter(), time.process_time(), [time.thread_time()]
    action()
    while not any(answers):
        if time.perf_counter() - clock > 120:
            raise SystemExit(f"The app gave no answer. {app.notice}")
        EventLoop.idle()
        frames.append(time.thread_time())
    app.page.unbind_uid("prediction", watch)
    longest = max(after - before for before, after in zip(frames, frames[1:], strict=False))
    return time.perf_counter() - clock, time.process_time() - cpu, longest


def report(work: str, timings: list[Timing]) -> None:
    figures = (
        f"{1000 * median(column):.0f}" if any(column) else ""
        for column in zip(*timings, strict=True)
    )
    print(f"| {work} | {' | '.join(figures)} |")


def new_process() -> Timing:
    clock = time.perf_counter()
    with subprocess.Popen([sys.executable, __file__, "--once"], stdout=subprocess.PIPE) as child:
        assert child.stdout
        cpu = float(child.stdout.readline())
        return time.perf_counter() - clock, cpu, 0.0


def main() -> None:
    print("| Median, ms | Waited | CPU | Longest frame |\n|---|---|---|---|")
    report("New process to first answer", [new_process() for _ in range(3)])
    app = start()
    from kivy.base import EventLoop

    def rested(action: Callable[[], object]) -> Timing:
        for _ in range(12):
            EventLoop.idle()
        return answer(app, action)

    words = list(islice(app.library.classifier.vectors, 0, None, 10))
    chance = random.Random(0)
    for length in (30, 1_000, 100_000, 1_000_000):
        texts = [" ".join(chance.choices(words, k=length // 3))[:length] for _ in range(3)]
        report(
            f"Paste {length:,} characters",
            [rested(partial(app.receive_text, text)) for text in texts],
        )
        keys = [partial(EventLoop.window.dispatch, "on_textinput", key) for key in " good"]
        report("Then one key", [rested(key) for key in keys])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as settings:
        os.environ["XDG_CONFIG_HOME"] = settings
        if "--once" in sys.argv:
            start()
            print(time.process_time(), flush=True)
        else:
            main()
