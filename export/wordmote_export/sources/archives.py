"""Open a plain, gzipped or zipped file as one stream of bytes, with a progress bar."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from tqdm import tqdm

from wordmote.errors import InputError

VECTOR_SUFFIXES = {".txt", ".vec", ".bin"}
NOTES = ("readme", "license", "licence", ".")


class _Counted(io.RawIOBase):
    """Moves a progress bar as its stream is read."""

    def __init__(self, stream: IO[bytes], bar: Any) -> None:
        self._stream, self._bar = stream, bar

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._bar.update(len(data))
        return len(data)


@contextmanager
def opened(path: Path, member: str | None) -> Iterator[io.BufferedReader]:
    """Yield the uncompressed bytes of `path`, or of `member` inside it."""
    try:
        with ExitStack() as stack:
            file = stack.enter_context(path.open("rb"))
            raw: IO[bytes] = file
            size = path.stat().st_size
            if file.peek(4).startswith((b"PK\x03\x04", b"PK\x05\x06")):
                archive = stack.enter_context(zipfile.ZipFile(file))
                entry = archive.getinfo(_choose(archive, path, member))
                if entry.flag_bits & 1:
                    raise InputError(f"{path} needs a password. Unpack it first.")
                raw, size = stack.enter_context(archive.open(entry)), entry.file_size
            bar = tqdm(desc="Reading", total=size, unit="B", unit_scale=True, disable=None)
            stream: io.BufferedReader
            stream = io.BufferedReader(_Counted(raw, stack.enter_context(bar)), 1 << 16)
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = io.BufferedReader(gzip.GzipFile(fileobj=stream), 1 << 16)
            yield stream
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is cut off or damaged ({error}). Download it again.") from error
    except (NotImplementedError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {error}. Unpack it first.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


def _choose(archive: zipfile.ZipFile, path: Path, member: str | None) -> str:
    files = [name for name in archive.namelist() if name and not name.endswith("/")]
    if member is not None and member in files:
        return member
    files = [name for name in files if not PurePosixPath(name).name.lower().startswith(NOTES)]
    files = [name for name in files if PurePosixPath(name).suffix in VECTOR_SUFFIXES] or files
    if not files:
        raise InputError(f"{path} holds no vector file.")
    if member is None and len(files) == 1:
        return files[0]
    problem = "holds several files" if member is None else f"has no file {member}"
    raise InputError(
        f"{path} {problem} (it has: {', '.join(files[:12])}). Pick one like this: {path}/{files[0]}"
    )
