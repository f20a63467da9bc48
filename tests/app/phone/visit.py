"""Uses the packed app as a phone's owner would. Arguments: a folder of documents, and a bundle."""

import importlib.util
import os
import re
import runpy
import sys
from pathlib import Path

import android
import scripted
from jnius import Intent, Uri

documents, bundle = map(Path, sys.argv[1:])
private = Path(os.environ["ANDROID_PRIVATE"])
RESULT_OK, RESULT_CANCELED = -1, 0


def share(user, extras, flags=0):
    android.fire("on_new_intent", Intent(Intent.ACTION_SEND, extras, flags))
    user.settle()


def pick(user, button, action, uri):
    user.tap(button)
    intent, request = android.started.pop()
    assert (intent.getAction(), intent.categories) == (action, [Intent.CATEGORY_OPENABLE])
    assert intent.type
    if uri:
        uri.was_picked = True
    answer = (RESULT_OK, Intent(None, data=uri)) if uri else (RESULT_CANCELED, None)
    android.fire("on_activity_result", request, *answer)
    user.settle()
    return intent


def shared_text(user):
    assert user.answer.headline == "positive"
    user.go("words")
    assert user.ids.nearest.children
    share(user, {Intent.EXTRA_TEXT: "awful 😡\ud83d"})
    assert (user.ids.text.text, user.answer.headline) == ("awful 😡\ufffd", "negative")
    share(user, {Intent.EXTRA_TEXT: "old"}, Intent.FLAG_ACTIVITY_LAUNCHED_FROM_HISTORY)
    share(user, {})
    user.tap(user.answer.ids.share)
    sent, _ = android.started.pop()
    assert (sent.getAction(), sent.type) == (Intent.ACTION_SEND, "text/plain")
    assert re.fullmatch(r"negative \(.* sure\)\n“awful 😡.”", sent.extras[Intent.EXTRA_TEXT])


def keys(user):
    from kivy.core.window import Window

    assert not user.ids.text.field.focus, "the keyboard came up unasked"
    frame = user.shell.ids.frame
    assert (frame.y, frame.top) == (16, Window.height - 24), "the system's bars cover the app"
    user.tap(user.ids.text.field)
    assert "changeKeyboard" in android.calls
    assert Window.softinput_mode == "below_target"
    user.go("files")
    user.press("escape")
    assert (user.navigator.tab, "moveTaskToBack" in android.calls) == ("classify", False)
    user.press("escape")
    assert "moveTaskToBack" in android.calls
    assert user.app.dispatch("on_pause")


def files(user):
    source, target = documents / "17", documents / "18"
    source.write_bytes(content := "text\nwonderful café, très agréable\nawful\n".encode("cp1252"))
    target.write_text("longer than the results\n" * 50)
    share(user, {Intent.EXTRA_STREAM: Uri(source, scheme="file")})
    assert user.navigator.tab == "classify"
    share(user, {Intent.EXTRA_STREAM: Uri(source, "../../notes.csv")})
    assert user.sees("2 rows")
    pick(user, user.ids.choose, Intent.ACTION_OPEN_DOCUMENT, None)
    for name in ("../../notes.csv", "through another provider.csv"):
        pick(user, "Save CSV", Intent.ACTION_CREATE_DOCUMENT, Uri(source, name))
        assert user.sees("Save under another name") and source.read_bytes() == content
    intent = pick(user, "Save CSV", Intent.ACTION_CREATE_DOCUMENT, Uri(target))
    assert intent.extras == {Intent.EXTRA_TITLE: "notes-results.csv"}
    _, first, second = target.read_text("utf-8-sig").splitlines()
    assert "café" in first and second.startswith("awful,negative")
    assert not list(private.rglob("*.csv"))
    pick(user, user.ids.choose, Intent.ACTION_OPEN_DOCUMENT, Uri(documents / "gone.csv"))
    assert user.sees("could not open gone.csv")


def teaching(user):
    import wordmote

    user.go("teach")
    pick(user, "Start from a", Intent.ACTION_OPEN_DOCUMENT, Uri(documents / "mail.xlsx"))
    (target := documents / "19").touch()
    user.tap("Save as file")
    pick(user, "The classifier alone", Intent.ACTION_CREATE_DOCUMENT, Uri(target))
    assert wordmote.load(target).classify("my parcel has not arrived").label == "delivery"
    share(user, {Intent.EXTRA_STREAM: Uri(documents / "mail.xlsx")})
    intent = pick(user, "Save Excel", Intent.ACTION_CREATE_DOCUMENT, None)
    assert intent.type.endswith("spreadsheetml.sheet")
    user.tap("Save a report")
    intent = pick(user, "By label", Intent.ACTION_CREATE_DOCUMENT, Uri(target))
    assert intent.type == "text/html" and "delivery" in target.read_text("utf-8")
    (templates := documents / "20").write_text(
        "intents: {TurnOn: {data: [sentences: ['turn on {area}']]}, "
        "Lock: {data: [sentences: [lock the door]]}}"
    )
    share(user, {Intent.EXTRA_STREAM: Uri(templates, "home.yaml")})
    assert user.sees("It finds these values: area")


def bundles(user):
    user.tap(user.shell.ids.chooser)
    pick(user, "Open a file", Intent.ACTION_OPEN_DOCUMENT, Uri(documents / "17", bundle.name))
    assert user.navigator.notice.startswith(f"{bundle.name} is damaged")
    pick(user, "Open a file", Intent.ACTION_OPEN_DOCUMENT, Uri(bundle))
    assert user.app.dispatch("on_pause") and not user.app.context.settings.bookmark
    user.go("files")
    pick(user, user.ids.choose, Intent.ACTION_OPEN_DOCUMENT, Uri(documents / "mail.xlsx"))
    user.stop()
    user = user.start((360, 640))
    user.go("files")
    assert user.sees("15 rows")
    assert len(user.library.predictor.labels) == 150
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
    assert user.library.predictor.classifier.backend == "numpy"
    for step in (shared_text, keys, files, teaching, bundles):
        step(user)


del sys.argv[1:]
runpy.run_path("main.pyc", run_name="__main__")
