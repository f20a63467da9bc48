"""Uses the packed app as a phone's owner would. Arguments: a folder of documents, and a bundle."""

import importlib.util
import os
import runpy
import sys
from pathlib import Path

import android
import scripted
from jnius import Intent, Uri

documents, bundle = map(Path, sys.argv[1:])
private = Path(os.environ["ANDROID_PRIVATE"])
BACK, RESULT_OK, RESULT_CANCELED = 27, -1, 0


def share(user, extras, flags=0):
    android.fire("on_new_intent", Intent(Intent.ACTION_SEND, extras, flags))
    user.settle()


def pick(user, button, action, uri):
    user.tap(button)
    intent, request = android.started.pop()
    assert (intent.getAction(), intent.categories) == (action, [Intent.CATEGORY_OPENABLE])
    assert intent.type
    answer = (RESULT_OK, Intent(None, data=uri)) if uri else (RESULT_CANCELED, None)
    android.fire("on_activity_result", request, *answer)
    user.settle()
    return intent


def shared_text(user):
    assert user.ids.headline.text == "positive"
    user.go("words")
    assert user.ids.nearest.children
    share(user, {Intent.EXTRA_TEXT: "awful 😡"})
    assert (user.ids.text.text, user.ids.headline.text) == ("awful 😡", "negative")
    share(user, {Intent.EXTRA_TEXT: "old"}, Intent.FLAG_ACTIVITY_LAUNCHED_FROM_HISTORY)
    share(user, {})
    assert user.ids.text.text == "awful 😡"


def keys(user):
    from kivy.core.window import Window

    assert not user.app.field, "the keyboard came up unasked"
    user.tap(user.ids.text)
    assert "changeKeyboard" in android.calls
    assert Window.softinput_mode == "below_target"
    user.go("files")
    user.press(BACK)
    assert (user.app.current, "moveTaskToBack" in android.calls) == ("classify", False)
    user.press(BACK)
    assert "moveTaskToBack" in android.calls
    assert user.app.dispatch("on_pause")


def files(user):
    source, target = documents / "17", documents / "18"
    source.write_text("text\nwonderful\nawful\n")
    target.touch()
    share(user, {Intent.EXTRA_STREAM: Uri(source, scheme="file")})
    assert user.app.current == "classify"
    share(user, {Intent.EXTRA_STREAM: Uri(source, "../../notes.csv")})
    assert user.sees("2 rows")
    pick(user, "Open", Intent.ACTION_OPEN_DOCUMENT, None)
    intent = pick(user, "Save CSV", Intent.ACTION_CREATE_DOCUMENT, Uri(target))
    assert intent.extras == {Intent.EXTRA_TITLE: "notes-results.csv"}
    assert "awful,negative" in target.read_text("utf-8-sig")
    assert not list(private.rglob("*.csv"))
    pick(user, "Open", Intent.ACTION_OPEN_DOCUMENT, Uri(documents / "gone.csv"))
    assert user.sees("could not open gone.csv")


def bundles(user):
    user.go("bundles")
    pick(user, "Open a .mote file", Intent.ACTION_OPEN_DOCUMENT, Uri(bundle))
    pick(user, "Open a .mote file", Intent.ACTION_OPEN_DOCUMENT, Uri(documents / "17", bundle.name))
    assert user.app.notice.startswith(f"{bundle.name} is damaged")
    user.stop()
    user = user.start((360, 640))
    assert len(user.app.library.classifier.labels) == 150
    assert [path.stat().st_size for path in private.rglob("*.mote")] == [bundle.stat().st_size]


@scripted.instead_of_the_event_loop
def scenario(user):
    from kivy.base import EventLoop
    from kivy.input.providers.mouse import MouseMotionEventProvider

    from wordmote_app.theme import theme

    # On Android, Kivy listens for fingers only, and the driver taps with a mouse.
    EventLoop.add_input_provider(mouse := MouseMotionEventProvider("mouse", ""))
    mouse.start()
    assert theme.dark
    assert not any(map(importlib.util.find_spec, ["onnxruntime", "PIL", "wordmote_export"]))
    assert user.app.library.classifier.backend == "numpy"
    for step in (shared_text, keys, files, bundles):
        step(user)


del sys.argv[1:]
runpy.run_path("main.pyc", run_name="__main__")
