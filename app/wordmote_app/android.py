"""The host on Android: shared text, and the system's file picker, which needs no permission."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, Literal

from android import activity, mActivity
from jnius import JavaException, autoclass, cast
from kivy.clock import mainthread

from wordmote import WordmoteError
from wordmote_app.host import Chosen

Activity = autoclass("android.app.Activity")
Extras = autoclass("android.os.Bundle")
Configuration = autoclass("android.content.res.Configuration")
Intent = autoclass("android.content.Intent")
OpenableColumns = autoclass("android.provider.OpenableColumns")
PICKER_REQUEST = 1


class SharedDocument:
    """A document behind a content:// address, which has no path."""

    def __init__(self, uri: Any) -> None:
        self._uri = uri
        self._resolver = mActivity.getContentResolver()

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
                name = cursor.getString(column)
            cursor.close()
        # Another app chose the name, so it must not lead out of our folder.
        return PurePosixPath(name or "").name.lstrip(".") or "document"

    def local(self, folder: Path) -> Path:
        folder.mkdir(parents=True)
        with self._opened("r", "rb") as source, (folder / self.name).open("wb") as copy:
            shutil.copyfileobj(source, copy)
        return folder / self.name

    def writing(self, inputs: Sequence[Path]) -> AbstractContextManager[BinaryIO]:
        return self._opened("wt", "wb")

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
    def __init__(self) -> None:
        self._chosen: Chosen | None = None

    def folder(self) -> Path:
        return Path(mActivity.getFilesDir().getAbsolutePath(), "wordmote")

    def prefers_dark(self) -> bool:
        mode = mActivity.getResources().getConfiguration().uiMode
        return mode & Configuration.UI_MODE_NIGHT_MASK == Configuration.UI_MODE_NIGHT_YES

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
            elif (text := intent.getCharSequenceExtra(Intent.EXTRA_TEXT)) is not None:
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

    def create_document(self, name: str, chosen: Chosen) -> None:
        intent, extras = Intent(Intent.ACTION_CREATE_DOCUMENT), Extras()
        # Given a str, pyjnius would pick putExtra's char[] overload.
        extras.putString(Intent.EXTRA_TITLE, name)
        intent.putExtras(extras)
        self._pick(intent, "text/csv", chosen)

    def _pick(self, intent: Any, mime_type: str, chosen: Chosen) -> None:
        intent.addCategory(Intent.CATEGORY_OPENABLE)
        intent.setType(mime_type)
        self._chosen = chosen
        mActivity.startActivityForResult(intent, PICKER_REQUEST)
