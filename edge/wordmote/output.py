"""Write a file whole or not at all."""

import os
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from .errors import InputError


def check_output(path: str | Path, inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuse, before any work is done, a path that can't be written or that is also an input."""
    target = Path(path).resolve()
    with _naming(path):
        if target.is_dir() or str(path).endswith(("/", os.sep)):
            raise InputError(f"{path} is a folder. Name a file to write.")
        if not target.exists():
            if not target.parent.is_dir():
                raise InputError(f"Can't write {path}: there is no folder {target.parent}.")
        elif any(name and os.path.exists(name) and target.samefile(name) for name in inputs):
            raise InputError(f"{path} is also an input. Write to another file.")
        elif not os.access(target, os.W_OK):
            raise InputError(f"Can't write {path}: it is read-only.")
        if not _is_stream(path):
            tempfile.TemporaryFile(dir=target.parent).close()


@contextmanager
def replacing(path: str | Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once the block ends without an error.

    Until then an earlier file stays as it was, and a process that has it open keeps its bytes.
    """
    with _naming(path):
        if _is_stream(path):
            with open(path, "wb") as file:
                yield file
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name[:60]}.{os.urandom(4).hex()}.part")
        try:
            with open(draft, "xb") as file:
                if target.exists():
                    draft.chmod(stat.S_IMODE(target.stat().st_mode))
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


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
        raise InputError(f"Can't write {path}: {error.strerror or error}.") from error
