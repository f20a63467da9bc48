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
    FLAG_GRANT_READ_URI_PERMISSION = 1
    FLAG_ACTIVITY_LAUNCHED_FROM_HISTORY = 0x100000

    def __init__(self, action, extras=(), flags=0, data=None):
        self.extras, self.categories = dict(extras), []
        self.getAction, self.getFlags, self.getData = lambda: action, lambda: flags, lambda: data
        self.getParcelableExtra = self.extras.get
        self.putExtras, self.addCategory = self.extras.update, self.categories.append

    def getCharSequenceExtra(self, key):
        """As pyjnius 1.7.0 does, this raises on half a surrogate pair."""
        text = self.extras.get(key)
        return text and text.encode("utf-16-le", "surrogatepass").decode("utf-16-le")

    @staticmethod
    def createChooser(target, title):
        return target

    def setType(self, mime_type):
        self.type = mime_type


class Uri:
    def __init__(self, path, name=None, scheme="content"):
        self.path, self.name, self.getScheme = path, name or Path(path).name, lambda: scheme
        self.toString = lambda: f"{scheme}://provider/{path}/{name}"
        self.was_picked = False

    @classmethod
    def parse(cls, address):
        return cls(Path(address.removeprefix("content://provider/")).parent)


class WindowInsets:
    def getInsets(self, kinds):
        assert kinds == 7 | 128
        return SimpleNamespace(left=0, top=24, right=0, bottom=16)


class ContentResolver:
    def query(self, uri, projection, selection, arguments, order):
        columns, row = ["_size", "_display_name"], ["0", uri.name]
        return SimpleNamespace(
            getColumnIndex=columns.index,
            moveToFirst=lambda: True,
            getString=row.__getitem__,
            close=lambda: None,
        )

    def takePersistableUriPermission(self, uri, flags):
        if not uri.was_picked:
            raise JavaException("java.lang.SecurityException")

    def openFileDescriptor(self, uri, mode):
        """Like Google Drive, it refuses "wt". Like local storage, it does not truncate for "w"."""
        try:
            number = os.open(uri.path, {"r": os.O_RDONLY, "w": os.O_WRONLY}[mode])
        except (OSError, KeyError) as error:
            raise JavaException("java.io.FileNotFoundException") from error
        return SimpleNamespace(getFd=lambda: number, close=lambda: os.close(number))


autoclass = {
    "android.app.Activity": SimpleNamespace(RESULT_OK=-1),
    "android.content.Intent": Intent,
    "android.content.res.Configuration": SimpleNamespace(
        UI_MODE_NIGHT_MASK=48, UI_MODE_NIGHT_YES=32
    ),
    "android.net.Uri": Uri,
    "android.os.Build$VERSION": SimpleNamespace(SDK_INT=36),
    "android.os.Bundle": Bundle,
    "android.view.WindowInsets$Type": SimpleNamespace(
        systemBars=lambda: 7, displayCutout=lambda: 128
    ),
    "android.provider.OpenableColumns": SimpleNamespace(DISPLAY_NAME="_display_name"),
}.__getitem__


def cast(name, value):
    return value
