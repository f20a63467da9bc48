"""The wordmote-app command, in a process of its own."""

import os
import re
import subprocess
import sys

import pytest

SECRET = "zanzibar4417"
PRELUDE = """
import sys
import scripted
from wordmote_app.cli import main
"""


@pytest.fixture
def run(tmp_path):
    def run(script, *arguments, wrapper=(), **variables):
        home = tmp_path / "home"
        home.mkdir(exist_ok=True)
        (tmp_path / "script.py").write_text(f"{PRELUDE}{script}\nsys.exit(main())")
        # Nothing is inherited: ONNX Runtime's telemetry has to be turned off by the product.
        variables |= {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home)}
        variables |= {"PYTHONPATH": os.pathsep.join(sys.path), "MESA_SHADER_CACHE_DISABLE": "true"}
        variables |= {"LP_NUM_THREADS": "0", "OPENBLAS_NUM_THREADS": "1"}
        command = [*wrapper, sys.executable, tmp_path / "script.py", *arguments]
        return subprocess.run(
            command, env=variables, cwd=home, capture_output=True, text=True, timeout=180
        )

    return run


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "800x480x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def test_a_real_window_fills_the_screen_answers_keys_and_quits_by_touch(run, display):
    script = """
import os, re, subprocess

@scripted.instead_of_the_event_loop
def scenario(user):
    from kivy.base import EventLoop
    from kivy.core.window import Window

    def xdotool(*arguments):
        return subprocess.check_output(["xdotool", *map(str, arguments)], text=True).strip()

    def tap(widget):
        x, y = user.locate(widget)
        xdotool("mousemove", int(x), int(480 - y), "sleep", 0.1, "click", 1)

    user.until(lambda: tuple(Window.size) == (800, 480))
    window = xdotool("search", "--pid", os.getpid())
    assert xdotool("getwindowname", window) == "wordmote"
    # There is no window manager to size the window, or to give it the keys.
    assert re.search(r"Position: 0,0 .*\\s+Geometry: 800x480", xdotool("getwindowgeometry", window))
    user.settle()
    tap(user.ids.text.field)
    user.until(lambda: user.sees("space"))
    xdotool("type", "a warm, funny and moving film")
    user.until(lambda: user.ids.text.text == "a warm, funny and moving film")
    user.settle()
    print(user.answer.headline)
    xdotool("key", "Escape")
    user.until(lambda: not user.sees("space"))
    user.settle()
    user.go("help")
    user.tap(user.shell.ids.quit)
    user.shell.taps.last = None
    tap(user.rows()[1])
    user.until(lambda: EventLoop.quit)
"""
    done = run(script, "--fullscreen", DISPLAY=display)
    assert (done.stdout, done.stderr) == ("positive\nfinished\n", ""), done.stderr


@pytest.mark.parametrize("backend", ["numpy", "onnx", "tflite"])
def test_the_app_opens_no_network_socket_and_stores_only_what_is_taught(run, tmp_path, backend):
    isolated = ["unshare", "--map-root-user", "--net"]
    if subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("this system does not allow a network namespace")
    (tmp_path / "rows.txt").write_text(f"an awful film {SECRET}\n")
    script = f"""
import pathlib

@scripted.instead_of_the_event_loop
def scenario(user):
    user.type("a wonderful film {SECRET}")
    print(user.answer.headline, user.library.predictor.classifier.backend)
    user.classify("a lesson")
    user.tap("negative")
    user.go("words")
    user.fill(user.ids.first, "{SECRET}")
    assert user.sees("is not a word")
    user.drop(pathlib.Path("{tmp_path}/rows.txt"))
    user.tap("See rows")
    user.fill(user.ids.query, "{SECRET}")
    user.press("enter")
    user.go("help")
    user.tap("Use the dark theme")
"""
    trace = tmp_path / "trace"
    calls = "trace=socket,write,writev,pwrite64,pwritev,pwritev2"
    wrapper = [*isolated, "strace", "-f", "--seccomp-bpf", "-s", "65536", "-e", calls, "-o", trace]
    done = run(script, "--backend", backend, wrapper=wrapper, SDL_VIDEODRIVER="offscreen")
    assert done.stdout == f"positive {backend}\nfinished\n", done.stderr
    calls = trace.read_text()
    assert "a lesson" in calls, "the trace missed the writing of the correction"
    assert not re.findall(r"socket\(AF_(?:INET|PACKET).*", calls)
    assert SECRET not in calls
    files = [path for path in (tmp_path / "home").rglob("*") if path.is_file()]
    assert sorted(path.parent.name for path in files) == ["taught", "wordmote"]


@pytest.mark.parametrize(
    ("script", "arguments", "message"),
    [
        ("sys.modules['kivy'] = None", [], "wordmote[app]"),
        ("", ["gone.mote"], "gone.mote"),
        ("", [__file__], "not a wordmote bundle"),
        ("import os; os.environ['SDL_VIDEODRIVER'] = 'x11'", [], "No window could be opened"),
    ],
)
def test_a_fault_at_the_start_is_one_line(run, script, arguments, message):
    done = run(script, *arguments)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert message in line


def test_a_closed_page_is_set_aside_and_freed_once_the_app_is_left_alone(run):
    script = """
@scripted.instead_of_the_event_loop
def scenario(user):
    import gc, time, weakref
    from wordmote_app import collector

    user.tap("Start by naming labels")
    page, frozen = weakref.ref(user.page), gc.get_freeze_count()
    many = [[] for _ in range(300_000)]
    user.until(lambda: gc.get_freeze_count() > frozen + 50_000, 20)
    user.tap("Cancel")
    time.sleep(0.4)  # Kivy holds on to a touch, in case it is half of a double or triple tap.
    user.go("words")
    gc.collect()
    assert page() is not None
    collector.IDLE_SECONDS = 0.1
    user.until(lambda: page() is None, 20)
"""
    done = run(script, SDL_VIDEODRIVER="offscreen")
    assert done.stdout == "finished\n", done.stderr
