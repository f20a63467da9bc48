"""Stands in for pyjnius, with the Android classes that the app calls, as they are documented."""

import os
from pathlib import Path
from types import SimpleNamespace


class JavaException(Exception):
    pass


class Bundle(dict):
    putString = dict.__setitem__


class Intent:
    ACTION_SEND = "android.intent.action.SEND"
    ACTION_OPEN_DOCUMENT = "android.intent.action.OPEN_DOCUMENT"
    ACTION_CREATE_DOCUMENT = "android.intent.action.CREATE_DOCUMENT"
    CATEGORY_OPENABLE = "android.intent.category.OPENABLE"
    EXTRA_STREAM = "android.intent.extra.STREAM"
    EXTRA_TEXT = "android.intent.extra.TEXT"
    EXTRA_TITLE = "android.intent.extra.TITLE"
    FLAG_ACTIVITY_LAUNCHED_FROM_HISTORY = 0x100000

    def __init__(self, action, extras=(), flags=0, data=None):
        self.extras, self.categories = dict(extras), []
        self.getAction, self.getFlags, self.getData = lambda: action, lambda: flags, lambda: data
        self.getCharSequenceExtra = self.getParcelableExtra = self.extras.get
        self.putExtras, self.addCategory = self.extras.update, self.categories.append

    def setType(self, mime_type):
        self.type = mime_type


class Uri:
    def __init__(self, path, name=None, scheme="content"):
        self.path, self.name, self.getScheme = path, name or Path(path).name, lambda: scheme


class ContentResolver:
    def query(self, uri, projection, selection, arguments, order):
        columns, row = ["_size", "_display_name"], ["0", uri.name]
        return SimpleNamespace(
            getColumnIndex=columns.index,
            moveToFirst=lambda: True,
            getString=row.__getitem__,
            close=lambda: None,
        )

    def openFileDescriptor(self, uri, mode):
        try:
            number = os.open(uri.path, {"r": os.O_RDONLY, "wt": os.O_WRONLY | os.O_TRUNC}[mode])
        except OSError as error:
            raise JavaException("java.io.FileNotFoundException") from error
        return SimpleNamespace(getFd=lambda: number, close=lambda: os.close(number))


autoclass = {
    "android.app.Activity": SimpleNamespace(RESULT_OK=-1),
    "android.content.Intent": Intent,
    "android.content.res.Configuration": SimpleNamespace(
        UI_MODE_NIGHT_MASK=48, UI_MODE_NIGHT_YES=32
    ),
    "android.os.Bundle": Bundle,
    "android.provider.OpenableColumns": SimpleNamespace(DISPLAY_NAME="_display_name"),
}.__getitem__


def cast(name, value):
    return value
