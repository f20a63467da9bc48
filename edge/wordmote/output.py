"""Write a file or a folder whole or not at all."""

import os
import signal
import stat
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, cast

from .errors import InputError

PAGES = (".html", ".htm")


def check_output(
    path: str | Path,
    inputs: Iterable[str | Path | None] = (),
    *,
    suffixes: Collection[str] = (),
    size: int = 1,
) -> None:
    """Refuse, before any work is done, a path that is an input or has no room for `size` bytes.

    An input of "-" is standard input. The path's extension, if any, must be among `suffixes`.
    """
    target = Path(path).resolve()
    with _naming(path):
        if target.is_dir() or str(path).endswith(("/", os.sep)):
            raise InputError(f"{path} is a folder. Name a file to write.")
        if _is_stream(path):
            return
        if not target.exists():
            if not target.parent.is_dir():
                raise InputError(f"Can't write {path}: there is no folder {target.parent}.")
        elif is_input(target, inputs := list(inputs)) or ("-" in inputs and _is_piped(target)):
            raise InputError(f"{path} is also an input. Write to another file.")
        elif not os.access(target, os.W_OK):
            raise InputError(f"Can't write {path}: it is read-only.")
        if suffixes and (suffix := Path(path).suffix.lower()) not in ("", *suffixes):
            raise InputError(f"Can't write this as {suffix}. Name a file in {', '.join(suffixes)}.")
        with tempfile.TemporaryFile(dir=target.parent) as trial:
            trial.write(os.urandom(min(size, 1 << 24)))


def is_input(file: Path | int, inputs: Iterable[str | Path | None]) -> bool:
    """Whether a plain file, or the one behind a descriptor, is one of `inputs` or in one."""
    folders = file.resolve().parents if isinstance(file, Path) and file.suffix != ".mote" else ()
    for name in filter(None, inputs):
        if Path(name).resolve() in folders and os.path.isfile(file):
            return True
        with suppress(OSError, ValueError):
            found, other = os.stat(file), os.stat(0 if name == "-" else name)
            if stat.S_ISREG(found.st_mode) and os.path.samestat(found, other):
                return True
    return False


def _is_piped(target: Path) -> bool:
    """A pipe does not say where its bytes come from, but `cat FILE |` starts as the file does."""
    if sys.stdin is None or sys.stdin.isatty() or not os.access(target, os.R_OK):
        return False
    start = cast(BufferedReader, sys.stdin.buffer).peek(1)
    with open(target, "rb") as file:
        return bool(start) and file.read(len(start)) == start


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once the block ends without an error.

    Until then an earlier file stays as it was, and a process that has it open keeps its bytes.
    """
    with _naming(path), unwinding():
        if _is_stream(path):
            with open(path, "wb") as file:
                yield file
            return
        target = Path(path).resolve()
        earlier = target.stat() if target.exists() else None
        mode = earlier.st_mode & 0o600 if earlier else 0o666
        draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.part")
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if earlier:
                _inherit(draft, earlier)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_folder(
    path: str | Path, files: Mapping[str, bytes], inputs: Collection[str | Path | None] = ()
) -> None:
    """Write all of `files` into a folder, or change nothing. Other files in it are left alone."""
    folder = Path(path).resolve()
    with _naming(path), unwinding():
        base = next(place for place in (folder, *folder.parents) if place.exists())
        if not base.is_dir():
            raise InputError(f"{path if base == folder else base} is a file. Name a folder.")
        for name in files if base == folder else ():
            check_output(Path(path, name), inputs)
        with tempfile.TemporaryDirectory(".part", ".", base) as scratch:
            old, new = Path(scratch), Path(scratch, ".new")
            (drafts := new / folder.relative_to(base)).mkdir(parents=True)
            for name, data in files.items():
                with open(drafts / name, "wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                if (folder / name).exists():
                    _inherit(drafts / name, (folder / name).stat())
            # The earlier files all leave first, so that even a power cut can't mix two sets.
            names = os.listdir(new)
            leaving = [(base / name, old / name) for name in names if os.path.lexists(base / name)]
            _move_all(leaving + [(new / name, base / name) for name in names])


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            source.rename(target)
    except BaseException:
        for source, target in reversed(begun):
            if not os.path.lexists(source):
                target.rename(source)
        raise


@contextmanager
def unwinding() -> Iterator[None]:
    """Let `finally` blocks remove their files before SIGTERM or SIGHUP ends the process."""
    caught: list[int] = []

    def stop(number: int, _: object) -> None:
        caught.append(number)
        if len(caught) == 1:
            raise SystemExit(128 + number)

    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    stops = [number for number in stops if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in stops:
            signal.signal(number, stop)
    except ValueError:  # only the main thread is told of signals
        stops = []
    try:
        yield
    finally:
        for number in stops:
            signal.signal(number, signal.SIG_DFL)
        if caught:
            signal.raise_signal(caught[0])


def _inherit(draft: Path, earlier: os.stat_result) -> None:
    """Take the earlier file's permissions, but give its group's to no other group."""
    mode = stat.S_IMODE(earlier.st_mode)
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, earlier.st_uid if os.geteuid() == 0 else -1, earlier.st_gid)
    with suppress(PermissionError):  # a FAT stick has no permissions to set
        draft.chmod(mode if draft.stat().st_gid == earlier.st_gid else mode & ~0o070)


def _is_stream(path: str | Path) -> bool:
    """A rename would put a plain file in the place of a device or a pipe."""
    return os.path.exists(path) and not os.path.isfile(path)


@contextmanager
def _naming(path: str | Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        is_locked = sys.platform == "win32" and isinstance(error, PermissionError)
        advice = " If another program has it open, close it there." * is_locked
        raise InputError(f"Can't write {path}: {error.strerror or error}.{advice}") from error
