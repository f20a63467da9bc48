"""Stands in for python-for-android's module, on a phone in night mode that was shared a text."""

import os
import threading
from types import SimpleNamespace

from jnius import ContentResolver, Intent, WindowInsets

listeners, started, calls = {}, [], []
activity = SimpleNamespace(bind=listeners.update)
mActivity = SimpleNamespace(
    getContentResolver=ContentResolver,
    getFilesDir=lambda: SimpleNamespace(getAbsolutePath=lambda: os.environ["ANDROID_PRIVATE"]),
    getIntent=lambda: Intent(Intent.ACTION_SEND, {Intent.EXTRA_TEXT: "a wonderful film"}),
    getResources=lambda: SimpleNamespace(getConfiguration=lambda: SimpleNamespace(uiMode=32 | 1)),
    startActivityForResult=lambda intent, request: started.append((intent, request)),
    startActivity=lambda intent: started.append((intent, None)),
    getWindow=lambda: SimpleNamespace(
        getDecorView=lambda: SimpleNamespace(getRootWindowInsets=WindowInsets)
    ),
    moveTaskToBack=lambda root: calls.append("moveTaskToBack"),
    changeKeyboard=lambda kind: calls.append("changeKeyboard"),
)


def remove_presplash():
    pass


def fire(event, *arguments):
    """Android calls its listeners on a thread of its own."""
    thread = threading.Thread(target=listeners[event], args=arguments)
    thread.start()
    thread.join()
