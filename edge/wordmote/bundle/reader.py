"""The .mote container: a safetensors file, mapped into memory and checked a page at a time."""

from __future__ import annotations

import json
import mmap
import os
import zlib
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import BundleError
from . import manifest

if TYPE_CHECKING:
    from numpy.typing import NDArray

PAGE = 4096
CHECKSUMS = "~crc32"  # comes last, so that it covers all that lies before it
MANIFEST_KEY = "wordmote"
LARGEST_HEADER = 2_000_000
DTYPES = {
    "U8": "u1",
    "I8": "i1",
    "U16": "<u2",
    "U32": "<u4",
    "U64": "<u8",
    "I64": "<i8",
    "F32": "<f4",
}
StrPath = str | os.PathLike[str]


class Tensor:
    def __init__(self, entry: dict[str, Any], data_start: int) -> None:
        self.dtype, self.shape = np.dtype(DTYPES[entry["dtype"]]), tuple(entry["shape"])
        start, stop = entry["data_offsets"]
        self.start: int = data_start + start
        self.size: int = stop - start
        if any(type(n) is not int or n < 0 for n in (start, stop, *self.shape)):
            raise ValueError
        if len(self.shape) > 4 or self.size != prod(self.shape) * self.dtype.itemsize:
            raise ValueError


class Bundle:
    """A file, or the bytes of one. Opening reads the header, and no byte is used unchecked."""

    def __init__(self, source: StrPath | bytes) -> None:
        self._data: mmap.mmap | bytes
        if isinstance(source, bytes):
            self.path, self.name, self._data = "", "This bundle", source
        else:
            self.path, self.name = os.path.abspath(source), os.fspath(source)
            self._data = self._mapped()
        self.size = len(self._data)
        self._opening = self._data[:128]  # holds the id, which depends on the whole content
        try:
            self._read_header()
        except manifest.TooNew as error:
            raise BundleError(f"{self.name} {error}. Upgrade wordmote to open it.") from None
        except manifest.Unreadable as error:
            raise self.damaged(str(error)) from None
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise self.damaged("its header can't be read") from None

    def __contains__(self, name: str) -> bool:
        return name in self.tensors

    def __reduce__(self) -> tuple[Any, ...]:
        """A file pickles as its path, and a shipped one as its name: workers have their own."""
        name = os.path.basename(self.path)
        if self.path == shipped(name):
            return _reopen, (name, True, self.manifest.id)
        return _reopen, (self.path or self._data, False, self.manifest.id)

    @property
    def bytes_read(self) -> int:
        """How much of the file has been read so far, in whole pages."""
        return min(self._checked.count(1) * PAGE, self.size)

    def tensor(self, name: str, dtype: str | None = None, *shape: int) -> Tensor:
        """Where a tensor lies. It must have the type and the shape, if those are given."""
        if name not in self.tensors:
            raise self.damaged(f"it has no part {name}")
        tensor = self.tensors[name]
        if (dtype and tensor.dtype != dtype) or (shape and tensor.shape != shape):
            raise self.damaged(f"its part {name} has the wrong type or shape")
        return tensor

    def read(self, name: str, start: int = 0, stop: int | None = None) -> bytes:
        """Checked bytes of a tensor."""
        tensor = self.tensor(name)
        stop = tensor.size if stop is None else stop
        if not 0 <= start <= stop <= tensor.size:
            raise self.damaged(f"an offset lies outside {name}")
        self._check([tensor.start + start], stop - start)
        return self._data[tensor.start + start : tensor.start + stop]

    def array(self, name: str, dtype: str | None = None, *shape: int) -> NDArray[Any]:
        """A checked copy of a whole tensor."""
        tensor = self.tensor(name, dtype, *shape)
        return np.frombuffer(self.read(name), tensor.dtype).reshape(tensor.shape)

    def take(self, name: str, rows: NDArray[np.intp]) -> NDArray[np.uint8]:
        """Checked copies of some rows of a matrix of bytes."""
        tensor = self.tensors[name]
        if len(rows) * PAGE > tensor.size:
            self._check([tensor.start], tensor.size)
        else:
            width = tensor.shape[1]
            self._check([tensor.start + row * width for row in rows.tolist()], width)
        return np.ndarray(tensor.shape, np.uint8, self._data, tensor.start).take(rows, 0)

    def inflate(self, name: str, most: int, start: int = 0, stop: int | None = None) -> bytes:
        """Raw-deflated bytes of a tensor, which may inflate to `most` bytes."""
        inflater = zlib.decompressobj(-15)
        try:
            data = inflater.decompress(self.read(name, start, stop), most + 1)
        except zlib.error:
            raise self.damaged(f"a block of {name} does not inflate") from None
        if not inflater.eof or len(data) > most:
            raise self.damaged(f"a block of {name} has the wrong size")
        return data

    def inflated(self, name: str, dtype: str, count: int) -> NDArray[Any]:
        """A deflated tensor of `count` numbers."""
        size = count * np.dtype(dtype).itemsize
        if len(data := self.inflate(name, size)) != size:
            raise self.damaged(f"its part {name} has the wrong length")
        return np.frombuffer(data, dtype)

    def verify(self) -> memoryview:
        """The whole file, with every byte checked."""
        self._check([0], self._checksums)
        return memoryview(self._data)

    def parts(self) -> dict[str, int]:
        """The size of each part in bytes. They add up to the whole file."""
        sizes: dict[str, int] = {}
        for name, tensor in self.tensors.items():
            if name != CHECKSUMS:
                part = name.partition(".")[0]
                sizes[part] = sizes.get(part, 0) + tensor.size
        return dict(sorted(sizes.items())) | {"header": self.size - sum(sizes.values())}

    def damaged(self, why: str) -> BundleError:
        return BundleError(f"{self.name} is damaged or is not a wordmote bundle: {why}.")

    def _mapped(self) -> mmap.mmap | bytes:
        try:
            with open(self.path, "rb", buffering=0) as file:
                if os.name == "nt":  # Windows lets nobody replace a file that is mapped
                    return file.readall()
                return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except OSError as error:
            raise BundleError(f"Can't open the bundle {self.name}: {error.strerror}.") from None
        except OverflowError:
            raise BundleError(f"{self.name} is too large for a 32-bit system.") from None
        except ValueError:
            raise self.damaged("it is empty") from None

    def _read_header(self) -> None:
        data_start = 8 + int.from_bytes(self._data[:8], "little")
        if data_start > min(self.size, LARGEST_HEADER):
            raise ValueError
        header = json.loads(self._data[8:data_start].decode())
        self.manifest = manifest.parse(header.pop("__metadata__")[MANIFEST_KEY])
        self.tensors = {name: Tensor(entry, data_start) for name, entry in header.items()}
        checksums = self.tensors[CHECKSUMS]
        if (size := checksums.start + checksums.size) != self.size:
            raise self.damaged(f"it has {self.size:,} bytes, not {size:,}")
        self._checksums = checksums.start
        pages = -(-checksums.start // PAGE)
        # Parts that overlapped could make a small file stand for any amount of memory.
        end = data_start
        for start, size in sorted((t.start, t.size) for t in self.tensors.values()):
            if start != end:
                raise ValueError
            end += size
        if checksums.size != 4 * pages or end != self.size:
            raise ValueError
        self._checked = bytearray(pages)
        self._check([0], data_start)

    def _check(self, starts: list[int], size: int) -> None:
        data = self._data
        # A copy over the open file would otherwise mix two bundles, or touch pages that are gone.
        if type(data) is mmap.mmap and (data.size() != self.size or data[:128] != self._opening):
            raise BundleError(f"{self.name} was overwritten while it was open. Load it again.")
        for start in starts:
            page, stop = start // PAGE, -(-(start + size) // PAGE)
            while (page := self._checked.find(0, page, stop)) >= 0:
                at, first = self._checksums + 4 * page, page * PAGE
                found = zlib.crc32(data[first : min(first + PAGE, self._checksums)])
                if found != int.from_bytes(data[at : at + 4], "little"):
                    raise self.damaged(f"the checksum at byte {first:,} does not match")
                self._checked[page] = 1


def shipped(name: str) -> str:
    """The path of a bundle that comes with wordmote."""
    import wordmote_assets

    return os.path.join(os.path.dirname(wordmote_assets.__file__), name)


def _reopen(source: Any, is_shipped: bool, bundle_id: str) -> Bundle:
    bundle = Bundle(shipped(source) if is_shipped else source)
    if bundle.manifest.id != bundle_id:
        raise BundleError(f"{bundle.name} has changed since it was first loaded.")
    return bundle
