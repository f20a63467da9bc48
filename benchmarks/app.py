"""Times each screen of the app on a large input, from the user's act to its result on screen.

    python benchmarks/app.py

With no display, set SDL_VIDEODRIVER=offscreen. "CPU" is the whole process's. "Longest frame" is
the UI thread's CPU time, drawing included: how long the window stands still. "Longest wait" is the
same on the clock, where waiting for the interpreter and for other programs counts too.
"""

import csv
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import wordmote
from wordmote_app import environment

ROWS = 100_000
HOME = """
intents:
  TurnOn: {data: [sentences: ["(turn|switch) on [the] {area} light[s]"]]}
  TurnOff: {data: [sentences: ["(turn|switch) off [the] {area} light[s]"]]}
"""
Timing = tuple[float, float, float]
PAUSES: list[Timing] = []


def start() -> Any:
    os.environ.update(KCFG_GRAPHICS_WIDTH="800", KCFG_GRAPHICS_HEIGHT="480")
    environment.prepare()
    from kivy.base import runTouchApp

    from wordmote_app.app import WordmoteApp

    app = WordmoteApp()
    app._run_prepare()
    runTouchApp(embedded=True)
    app.receive_text("a warm, funny and moving film")
    timed(lambda: None, lambda: app.context.navigator.page.ids.answer.headline)
    return app


def timed(action: Callable[[], object], shown: Callable[[], object] | None = None) -> Timing:
    """Runs frames until `shown` holds, or else until the workers have rested for a few."""
    from kivy.base import EventLoop

    from wordmote_app.state.worker import is_working

    cpu, marks, quiet = time.process_time(), [(time.thread_time(), time.perf_counter())], 0
    action()
    while not shown() if shown else quiet < 3:
        EventLoop.idle()
        marks.append((time.thread_time(), time.perf_counter()))
        quiet = 0 if is_working() else quiet + 1
    frames = [(b[0] - a[0], b[1] - a[1]) for a, b in zip(marks, marks[1:], strict=False)]
    return time.process_time() - cpu, max(own for own, _ in frames), max(wait for _, wait in frames)


def report(work: str, *actions: Callable[[], object], shown: Any = None) -> None:
    timings = [timed(action, shown) for action in actions]
    if not shown:  # A person pauses, and garbage is collected then.
        end = time.monotonic() + 0.7
        PAUSES.append(timed(lambda: None, lambda: time.monotonic() > end))
    figures = (f"{1000 * median(column):,.0f}" for column in zip(*timings, strict=True))
    print(f"| {work} | {' | '.join(figures)} |", flush=True)


def write_table(path: Path, count: int, words: list[str], labels: list[str]) -> None:
    """Texts of 12 words, where each label has its own share of the words."""
    chance = random.Random(0)
    with open(path, "w", newline="", encoding="utf-8") as file:
        write = csv.writer(file).writerow
        write(["id", "text", "label"])
        for row in range(count):
            own = words[row % len(labels) :: len(labels)][:60]
            text = chance.choices(own, k=6) + chance.choices(words, k=6)
            write([row, " ".join(text), labels[row % len(labels)]])


def classify(app: Any, words: list[str]) -> None:
    from kivy.core.window import Window

    chance = random.Random(0)
    for length in (1_000_000, 1_900, 30):
        texts = [" ".join(chance.choices(words, k=length // 3))[:length] for _ in range(3)]
        pastes = (partial(app.receive_text, text) for text in texts)
        report(f"Classify: paste {length:,} characters", *pastes)
        if length < 2000:
            app.context.navigator.page.ids.text.field.focus = True
            keys = (partial(Window.dispatch, "on_textinput", key) for key in " good")
            report("Classify: then one key", *keys)


def files(app: Any, folder: Path, words: list[str]) -> None:
    from wordmote_app.host import LocalFile
    from wordmote_app.state.worksheet import Filter

    write_table(folder / "rows.csv", ROWS, words, ["negative", "neutral", "positive"])
    navigator = app.context.navigator
    page = navigator.show("files")
    opening = partial(page.start, LocalFile(folder / "rows.csv"))
    report(f"Files: open {ROWS:,} rows, to the first answers", opening, shown=lambda: page.score)
    report("Files: answer the rest", lambda: None)
    report("Files: show the rows", partial(page.browse, Filter()))
    browse = navigator.page
    scrolls = (partial(browse.ids.rows.scroll_to, 30 * step) for step in range(1, 10))
    report("Files: scroll", *scrolls)
    report("Files: least sure first", partial(browse.narrow, least_sure=True))
    report("Files: one label", partial(browse.narrow, least_sure=False, label="negative"))
    report("Files: first search", partial(browse.narrow, label=None, query="bad weather"))
    report("Files: next search", partial(browse.narrow, query="good food"))
    report("Files: open a row", partial(browse.open, 0))
    timed(navigator.back)
    report("Files: correct a row, and answer all again", partial(browse.correct, 0, "positive"))
    timed(navigator.back)
    timed(page.save)
    report("Files: save", partial(navigator.page.picked, folder / "results.csv"))
    report("Files: find the topics", partial(page.find_topics, False))
    report("Files: make a classifier of them, and answer all", navigator.page.finish)
    timed(page.save_report)
    report("Files: look for dates", partial(navigator.page.finish, 0))
    report("Files: save a report", partial(navigator.page.picked, folder / "report.html"))
    report("Files: choose rows to label next", page.label_next)
    navigator.show("files").close()


def teach(app: Any, folder: Path, words: list[str]) -> None:
    navigator = app.context.navigator
    for count, labels in ((200, 10), (1_500, 150), (15_000, 150)):
        write_table(folder / "examples.csv", count, words, [f"label {i}" for i in range(labels)])
        page = navigator.show("teach")
        timed(partial(page.choose_file, True))
        choice = partial(navigator.page.picked, folder / "examples.csv")
        report(f"Teach: open and learn {count:,} examples", choice)
        timed(partial(page.open_label, "label 0"))
        report("Teach: then add one, and learn again", partial(navigator.page.add, "one more"))


def commands(app: Any, folder: Path) -> None:
    from wordmote_app.host import LocalFile

    (folder / "home.yaml").write_text(HOME)
    dropped = partial(app.receive_document, LocalFile(folder / "home.yaml"))
    report("Commands: learn from templates", dropped)
    for name, count in (("one", 1), ("two", 2), ("twelve", 12)):
        text = " and ".join(["turn on the kitchen light"] * count)
        report(f"Commands: answer {name}", partial(app.receive_text, text))
    timed(partial(app.receive_text, "turn on the hall light"))
    report("Commands: open one to mark", app.context.navigator.page.ids.answer.ids.said.mark)
    page = app.context.navigator.page
    report("Commands: paste 50 words to mark", partial(page.ids.text.replace, "the hall " * 25))
    report("Commands: tap a word", partial(page.ids.marker.select, (4, 8)))
    timed(page.delete)


def words_page(app: Any) -> None:
    navigator = app.context.navigator
    timed(partial(navigator.show, "words"))
    report("Words: look up", *(partial(navigator.page.look_up, x) for x in ("cat", "tea", "sun")))
    report("Words: compare", partial(navigator.page.switch, "Compare"))


def main(folder: Path) -> None:
    print("| Median, ms | CPU | Longest frame | Longest wait |\n|---|---|---|---|")
    starts = [subprocess.check_output([sys.executable, __file__, "--once"]) for _ in range(3)]
    print(f"| A new process, to its first answer | {1000 * median(map(float, starts)):,.0f} | | |")
    app, words = start(), list(islice(wordmote.load_vectors(), 100, 10_000))
    for tab in ("teach", "files", "words", "help", "classify"):
        report(f"Open the {tab} tab", partial(app.context.navigator.show, tab))
    classify(app, words)
    words_page(app)
    files(app, folder, words)
    teach(app, folder, words)
    commands(app, folder)
    longest = (f"{1000 * max(column):,.0f}" for column in zip(*PAUSES, strict=True))
    print(f"| The worst pause in between | {' | '.join(longest)} |")
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = scratch
        if "--once" in sys.argv:
            start()
            print(time.process_time(), flush=True)
        else:
            main(Path(scratch))
