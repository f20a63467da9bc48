"""The .mote container: a safetensors file, mapped into memory and checked a page at a time."""

import json
import mmap
import os
import zlib
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import BundleError

FORMAT = 1
PAGE = 4096
CHECKSUMS = "~crc32"  # sorts last, so that it covers all that lies before it
MANIFEST_KEY = "wordmote"
LARGEST_HEADER = 2_000_000
DTYPES = {"U8": "u1", "I8": "i1", "U32": "<u4", "U64": "<u8", "I64": "<i8", "F32": "<f4"}
StrPath = str | os.PathLike[str]


class Tensor(NamedTuple):
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    start: int
    size: int


class Bundle:
    """An open bundle. Opening reads the header only, and no byte is used before it is checked."""

    def __init__(self, path: StrPath) -> None:
        self.path = os.path.abspath(path)
        self._name = os.fspath(path)
        try:
            with open(path, "rb", buffering=0) as file:
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except OSError as error:
            raise BundleError(f"Can't open the bundle {self._name}: {error.strerror}.") from None
        except OverflowError:
            raise BundleError(f"{self._name} is too large for a 32-bit system.") from None
        except ValueError:
            raise self.damaged("it is empty") from None
        self.size = len(self._map)
        self._opening = self._map[:128]  # holds the id, which depends on the whole content
        try:
            self._read_header()
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise self.damaged("its header can't be read") from None

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    @property
    def bytes_read(self) -> int:
        """How much of the file has been read so far, in whole pages."""
        return min(self._checked.count(1) * PAGE, self.size)

    def tensor(self, name: str) -> Tensor:
        if name not in self._tensors:
            raise self.damaged(f"it has no part {name}")
        return self._tensors[name]

    def read(self, name: str, start: int = 0, stop: int | None = None) -> bytes:
        """Checked bytes of a tensor."""
        tensor = self.tensor(name)
        stop = tensor.size if stop is None else stop
        if not 0 <= start <= stop <= tensor.size:
            raise self.damaged(f"an offset lies outside {name}")
        self._check(tensor.start + start, tensor.start + stop)
        return self._map[tensor.start + start : tensor.start + stop]

    def array(self, name: str) -> NDArray[Any]:
        """A checked copy of a whole tensor."""
        tensor = self.tensor(name)
        return np.frombuffer(self.read(name), tensor.dtype).reshape(tensor.shape)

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

    def number(self, section: str, key: str, least: int, most: int) -> int:
        """A whole number from the manifest, which must lie in a range."""
        fields = self.manifest.get(section)
        value = fields.get(key) if isinstance(fields, dict) else None
        if type(value) is not int or not least <= value <= most:
            raise self.damaged(f"its {section}.{key} is not a number from {least:,} to {most:,}")
        return value

    def verify(self) -> None:
        self._check(0, self._checksums)

    def check_id(self, expected: str) -> None:
        """For unpickling: the file at this path must still be the one that was pickled."""
        if self.id != expected:
            raise BundleError(f"{self._name} has changed since it was first loaded.")

    def parts(self) -> dict[str, int]:
        """The size of each part in bytes. They add up to the whole file."""
        sizes: dict[str, int] = {}
        for name, tensor in self._tensors.items():
            if name != CHECKSUMS:
                part = name.partition(".")[0]
                sizes[part] = sizes.get(part, 0) + tensor.size
        return dict(sorted(sizes.items())) | {"header": self.size - sum(sizes.values())}

    def damaged(self, why: str) -> BundleError:
        return BundleError(f"{self._name} is damaged or is not a wordmote bundle: {why}.")

    def _read_header(self) -> None:
        data_start = 8 + int.from_bytes(self._map[:8], "little")
        if data_start > min(self.size, LARGEST_HEADER):
            raise ValueError
        header = json.loads(self._map[8:data_start].decode())
        self.manifest: dict[str, Any] = json.loads(header.pop("__metadata__")[MANIFEST_KEY])
        version = self.manifest["format"]
        if type(version) is not int or not 0 < version < 2**31:
            raise ValueError
        if version > FORMAT:
            raise BundleError(
                f"{self._name} has format {version}, and this wordmote reads "
                f"format {FORMAT}. Upgrade wordmote to open it."
            )
        self.id = str(self.manifest["id"])
        self._tensors = {name: _tensor(entry, data_start) for name, entry in header.items()}
        checksums = self._tensors[CHECKSUMS]
        if checksums.start + checksums.size != self.size:
            raise self.damaged(
                f"it has {self.size:,} bytes, not {checksums.start + checksums.size:,}"
            )
        self._checksums = checksums.start
        pages = -(-checksums.start // PAGE)
        # Parts that overlapped could make a small file stand for any amount of memory.
        end = data_start
        for start, size in sorted((t.start, t.size) for t in self._tensors.values()):
            if start != end:
                raise ValueError
            end += size
        if checksums.size != 4 * pages or end != self.size:
            raise ValueError
        self._checked = bytearray(pages)
        self._check(0, data_start)

    def _check(self, start: int, stop: int) -> None:
        # A copy over the open file would otherwise mix two bundles, or touch pages that are gone.
        if self._map.size() != self.size or self._map[:128] != self._opening:
            raise BundleError(f"{self._name} was overwritten while it was open. Load it again.")
        for page in range(start // PAGE, -(-stop // PAGE)):
            if not self._checked[page]:
                data = self._map[page * PAGE : min(page * PAGE + PAGE, self._checksums)]
                at = self._checksums + 4 * page
                if zlib.crc32(data) != int.from_bytes(self._map[at : at + 4], "little"):
                    raise self.damaged(f"the checksum at byte {page * PAGE:,} does not match")
                self._checked[page] = 1


def shipped(name: str) -> str:
    """The path of a bundle that comes with wordmote."""
    import wordmote_assets

    return os.path.join(os.path.dirname(wordmote_assets.__file__), name)


def _tensor(entry: dict[str, Any], data_start: int) -> Tensor:
    dtype, shape = np.dtype(DTYPES[entry["dtype"]]), tuple(entry["shape"])
    start, stop = entry["data_offsets"]
    if len(shape) > 4 or any(type(n) is not int or n < 0 for n in (start, stop, *shape)):
        raise ValueError
    if stop - start != prod(shape) * dtype.itemsize:
        raise ValueError
    return Tensor(dtype, shape, data_start + start, stop - start)
