"""The wordmote-app command, in a process of its own."""

import os
import re
import subprocess
import sys
from pathlib import Path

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
        variables |= {"PYTHONPATH": str(Path(__file__).parent), "MESA_SHADER_CACHE_DISABLE": "true"}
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


def test_a_real_window_answers_real_keys_and_taps(run, display):
    script = """
import os, subprocess

@scripted.instead_of_the_event_loop
def scenario(user):
    from kivy.core.window import Window

    def xdotool(*arguments):
        return subprocess.check_output(["xdotool", *map(str, arguments)], text=True).strip()

    user.until(lambda: tuple(Window.size) == (800, 480))
    window = xdotool("search", "--pid", os.getpid())
    assert xdotool("getwindowname", window) == "wordmote"
    xdotool("windowfocus", window)
    user.settle()
    x, y = user.ids.text.to_window(*user.ids.text.center)
    xdotool("mousemove", int(x), int(480 - y), "sleep", 0.1, "click", 1)
    user.until(lambda: user.sees("space"))
    xdotool("type", "a warm, funny and moving film")
    user.until(lambda: user.ids.text.text == "a warm, funny and moving film")
    user.settle()
    print(user.ids.headline.text)
"""
    done = run(script, "--fullscreen", DISPLAY=display)
    assert (done.stdout, done.stderr) == ("positive\nfinished\n", ""), done.stderr


@pytest.mark.parametrize("backend", ["numpy", "onnx", "tflite"])
def test_the_app_opens_no_network_socket_and_stores_nothing_typed(run, tmp_path, backend):
    isolated = ["unshare", "--map-root-user", "--net"]
    if subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("this system does not allow a network namespace")
    script = f"""
@scripted.instead_of_the_event_loop
def scenario(user):
    user.type("a wonderful film {SECRET}")
    print(user.ids.headline.text, user.app.library.classifier.backend)
    user.go("words")
    user.fill(user.ids.first.field, "{SECRET}")
    assert user.sees("does not know")
    user.tap(user.app.root.ids.switch_theme)
"""
    trace = tmp_path / "trace"
    calls = "trace=socket,write,writev,pwrite64,pwritev,pwritev2"
    wrapper = [*isolated, "strace", "-f", "--seccomp-bpf", "-s", "65536", "-e", calls, "-o", trace]
    done = run(script, "--backend", backend, wrapper=wrapper, SDL_VIDEODRIVER="offscreen")
    assert done.stdout == f"positive {backend}\nfinished\n", done.stderr
    calls = trace.read_text()
    assert "in_use" in calls, "the trace missed the writing of the settings"
    assert not re.findall(r"socket\(AF_(?:INET|PACKET).*", calls)
    assert SECRET not in calls
    assert [path.name for path in (tmp_path / "home").rglob("*") if path.is_file()] == [
        "settings.json"
    ]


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
