"""The host on Android: shared text, and the system's file picker, which needs no permission."""

import hashlib
import io
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, Literal

from android import activity, mActivity
from jnius import JavaException, autoclass, cast
from kivy.clock import mainthread

from wordmote import WordmoteError
from wordmote_app.host import Chosen, Document, LocalFile, is_an_input

Activity = autoclass("android.app.Activity")
Extras = autoclass("android.os.Bundle")
Configuration = autoclass("android.content.res.Configuration")
Intent = autoclass("android.content.Intent")
OpenableColumns = autoclass("android.provider.OpenableColumns")
Version = autoclass("android.os.Build$VERSION")
PICKER_REQUEST = 1
# The picker adds the type's own suffix to a name that lacks it, and numbers a copy before it.
MIME_TYPES = {
    ".csv": "text/csv",
    ".html": "text/html",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".zip": "application/zip",
}
EDGE_TO_EDGE = 35  # From this API on, the window runs under the system's bars.


def _from_java(getter: Callable[[Any], str | None], key: object) -> str | None:
    """pyjnius raises on a string that is cut in mid-emoji, and the error holds its bytes."""
    try:
        return getter(key)
    except UnicodeDecodeError as error:
        return error.object.decode(error.encoding, "replace")


def _extras(key: str, value: str) -> Any:
    """Given a str, pyjnius would pick the char[] overload of Intent.putExtra."""
    extras = Extras()
    extras.putString(key, value)
    return extras


def _digest(file: Any) -> bytes:
    return hashlib.file_digest(file, "sha256").digest()


def _digest_of(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return _digest(file)


class SharedDocument:
    """A document behind a content:// address, which has no path."""

    def __init__(self, uri: Any) -> None:
        self._uri = uri
        self._resolver = mActivity.getContentResolver()
        self._digest = b""  # Of its contents, when they were last read.

    @cached_property
    def name(self) -> str:
        try:
            cursor = self._resolver.query(self._uri, None, None, None, None)
        except JavaException:
            cursor = None
        name = None
        if cursor is not None:
            column = cursor.getColumnIndex(OpenableColumns.DISPLAY_NAME)
            if column >= 0 and cursor.moveToFirst():
                name = _from_java(cursor.getString, column)
            cursor.close()
        # Another app chose the name, so it must not lead out of our folder.
        return PurePosixPath(name or "").name.lstrip(".") or "document"

    def local(self, folder: Path) -> Path:
        folder.mkdir(parents=True)
        with self._opened("r", "rb") as source, (folder / self.name).open("wb") as copy:
            shutil.copyfileobj(source, copy)
        self._digest = _digest_of(folder / self.name)
        return folder / self.name

    @contextmanager
    def writing(self, inputs: Sequence[Document]) -> Iterator[BinaryIO]:
        """A provider has no rename, so the old contents stay until the new are complete."""
        self._refuse(inputs)
        draft = io.BytesIO()
        yield draft
        # Google Drive refuses "wt", and other providers do not truncate for "w".
        with self._opened("w", "wb") as file:
            file.write(draft.getbuffer())
            if file.seekable():
                file.truncate()

    def _refuse(self, inputs: Sequence[Document]) -> None:
        """One file has an address in each provider, so an input is also known by its contents."""
        shared = [found for found in inputs if isinstance(found, SharedDocument)]
        if any(found._uri.toString() == self._uri.toString() for found in shared):
            raise is_an_input(self.name)
        paths = [found.path for found in inputs if isinstance(found, LocalFile)]
        digests = {found._digest for found in shared} | set(map(_digest_of, paths))
        try:
            with self._opened("r", "rb") as file:
                digest = _digest(file)
        except WordmoteError:  # Some providers can't read a document that is still to be written.
            return
        if digest in digests:
            raise is_an_input(self.name)

    @contextmanager
    def _opened(self, java_mode: str, mode: Literal["rb", "wb"]) -> Iterator[BinaryIO]:
        """Java closes the descriptor, because that is what tells a cloud provider to upload."""
        try:
            parcel = self._resolver.openFileDescriptor(self._uri, java_mode)
        except JavaException:
            parcel = None
        if parcel is None:
            raise WordmoteError(f"Android could not open {self.name}.")
        try:
            with open(parcel.getFd(), mode, closefd=False) as file:
                yield file
        finally:
            parcel.close()


class Android:
    can_share = True

    def __init__(self) -> None:
        self._chosen: Chosen | None = None

    def folder(self) -> Path:
        return Path(mActivity.getFilesDir().getAbsolutePath(), "wordmote")

    def prefers_dark(self) -> bool:
        mode = mActivity.getResources().getConfiguration().uiMode
        return mode & Configuration.UI_MODE_NIGHT_MASK == Configuration.UI_MODE_NIGHT_YES

    def insets(self) -> tuple[int, int, int, int]:
        found = mActivity.getWindow().getDecorView().getRootWindowInsets()
        if Version.SDK_INT < EDGE_TO_EDGE or found is None:
            return 0, 0, 0, 0
        kinds = autoclass("android.view.WindowInsets$Type")
        bars = found.getInsets(kinds.systemBars() | kinds.displayCutout())
        return bars.left, bars.top, bars.right, bars.bottom

    def share(self, text: str) -> None:
        intent = Intent(Intent.ACTION_SEND)
        intent.setType("text/plain")
        intent.putExtras(_extras(Intent.EXTRA_TEXT, text))
        mActivity.startActivity(Intent.createChooser(intent, None))

    def address(self, document: Document) -> str | None:
        """The right to read a picked file can be kept. That to a shared one ends with the app."""
        assert isinstance(document, SharedDocument)
        try:
            mActivity.getContentResolver().takePersistableUriPermission(
                document._uri, Intent.FLAG_GRANT_READ_URI_PERMISSION
            )
        except JavaException:
            return None
        return document._uri.toString()

    def recall(self, address: str) -> Document:
        return SharedDocument(autoclass("android.net.Uri").parse(address))

    def listen(self, on_text: Callable[[str], None], on_document: Chosen) -> None:
        @mainthread
        def shared(intent: Any) -> None:
            # Reopening from the recent apps delivers the old intent again.
            replayed = intent.getFlags() & Intent.FLAG_ACTIVITY_LAUNCHED_FROM_HISTORY
            if intent.getAction() != Intent.ACTION_SEND or replayed:
                return
            if (stream := intent.getParcelableExtra(Intent.EXTRA_STREAM)) is not None:
                uri = cast("android.net.Uri", stream)
                # A file:// address could name one of the app's own private files.
                if uri.getScheme() == "content":
                    on_document(SharedDocument(uri))
            # getStringExtra gives null for styled text, which browsers and mail apps send.
            elif (text := _from_java(intent.getCharSequenceExtra, Intent.EXTRA_TEXT)) is not None:
                on_text(text)

        @mainthread
        def picked(request: int, result: int, intent: Any) -> None:
            chosen, self._chosen = self._chosen, None
            if chosen and request == PICKER_REQUEST and result == Activity.RESULT_OK:
                chosen(SharedDocument(intent.getData()))

        activity.bind(on_new_intent=shared, on_activity_result=picked)
        shared(mActivity.getIntent())

    def open_document(self, suffixes: Sequence[str], chosen: Chosen) -> None:
        # The picker filters by MIME type. A bundle has none, and providers differ over CSV's.
        self._pick(Intent(Intent.ACTION_OPEN_DOCUMENT), "*/*", chosen)

    def create_document(self, name: str, inputs: Sequence[Document], chosen: Chosen) -> None:
        intent = Intent(Intent.ACTION_CREATE_DOCUMENT)
        intent.putExtras(_extras(Intent.EXTRA_TITLE, name))
        kind = MIME_TYPES.get(PurePosixPath(name).suffix, "application/octet-stream")
        self._pick(intent, kind, chosen)

    def _pick(self, intent: Any, mime_type: str, chosen: Chosen) -> None:
        intent.addCategory(Intent.CATEGORY_OPENABLE)
        intent.setType(mime_type)
        self._chosen = chosen
        mActivity.startActivityForResult(intent, PICKER_REQUEST)
