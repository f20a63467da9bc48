"""Writes bundles. The same parts always give the same bytes."""

import hashlib
import json
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..arrays import runs, sum_rows
from ..crt import Basis
from ..errors import InputError
from ..output import replacing
from .manifest import BLOCK, FORMAT, Manifest, TableConfig, VocabularyConfig
from .reader import CHECKSUMS, DTYPES, LARGEST_HEADER, MANIFEST_KEY, PAGE, Bundle, StrPath

TIERS_AN_OCTAVE = 4
Floats = NDArray[np.floating[Any]]
Tensors = dict[str, NDArray[Any]]


@dataclass
class Parts:
    manifest: Manifest
    tensors: Tensors

    @classmethod
    def of(cls, bundle: Bundle) -> "Parts":
        """A copy of a bundle's parts, to build another on."""
        names = bundle.tensors.keys() - {CHECKSUMS}
        return cls(bundle.manifest, {name: bundle.array(name) for name in names})

    def declare(self, **sections: Any) -> None:
        self.manifest = self.manifest._replace(**sections)


def integer_parts(
    words: Sequence[str], table: Floats, precision: int, truncate: bool = False
) -> Parts:
    """One integer for each word. `words` come in falling order of frequency."""
    order, tensors = _vocabulary(words, tiers=True)
    extremes = to_fixed(np.stack([table.min(axis=0), table.max(axis=0)]), precision, truncate)
    basis, dimensions = storage_basis(extremes), table.shape[1]
    blocks = (to_fixed(table[order[run]], precision, truncate) for run in runs(len(order), 256))
    tensors |= _integers(blocks, len(words), basis) | {"centres": np.array(basis.centres, "<i8")}
    vectors = TableConfig(dimensions, precision, max(int(np.abs(extremes).max()), 1))
    return Parts(Manifest(VocabularyConfig(len(words)), vectors), tensors)


def storage_basis(extremes: NDArray[np.int64]) -> Basis:
    """The smallest moduli for values between each dimension's least and greatest."""
    limits.check("dimensions", extremes.shape[1], limits.DIMENSIONS)
    centres = extremes.sum(axis=0) // 2
    return Basis.smallest((extremes[1] - centres).tolist(), centres.tolist())


def coded_parts(
    words: Sequence[str],
    codes: NDArray[np.uint8],
    codebooks: Floats,
    precision: int,
    room: int = 0,
    hashes: Sequence[int] = (),
) -> Parts:
    """Codes for each word, and an integer for each codeword.

    For a model, `codes` go on with a row for unknown tokens, and one for each of `hashes`. With
    `room`, the stored moduli hold the sum of that many words, which then add just as they are.
    """
    order, tensors = _vocabulary(words, tiers=len(codes) == len(words))
    # Hashes are sorted, since their order would tell how common each is in the training rows.
    by_hash = len(words) + 1 + np.argsort(np.array(hashes, np.intp))
    codes = codes[[*order, *range(len(words), len(codes) - len(hashes)), *by_hash]]
    if hashes:
        tensors["vocabulary.hashes"] = np.array(sorted(hashes), "<u2")
    books, size, dimensions = codebooks.shape
    limits.check("codebooks", books, limits.CODEBOOKS)
    fixed = to_fixed(codebooks, precision)
    peaks = [np.abs(values).max(axis=0) for values in composed(codes, fixed)]
    bound, bits = max(int(np.max(peaks)), 1), (size - 1).bit_length()
    bounds = np.max([*peaks, np.abs(fixed).max(axis=(0, 1))], axis=0).clip(max(bound * room, 1))
    tensors |= _integers(fixed, books * size, storage_basis(np.stack([-bounds, bounds])))
    unpacked = np.unpackbits(codes[..., None], axis=2, count=bits, bitorder="little")
    tensors["codes"] = np.packbits(unpacked.reshape(len(codes), -1), 1, bitorder="little")
    vectors = TableConfig(dimensions, precision, bound, books, bits)
    return Parts(Manifest(VocabularyConfig(len(words), len(hashes)), vectors), tensors)


def composed(codes: NDArray[np.uint8], codebooks: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """The values of the words that have these codes, a run of words at a time."""
    books, size, dimensions = codebooks.shape
    codewords, firsts = codebooks.reshape(-1, dimensions), np.arange(books, dtype=np.intp) * size
    for run in runs(len(codes), books * dimensions // 4 + 1):
        yield sum_rows(codewords, codes[run] + firsts)


def to_fixed(values: Floats, precision: int, truncate: bool = False) -> NDArray[np.int64]:
    """Values as whole multiples of 10**-precision."""
    scaled = values.astype(np.float64) * 10.0**precision
    if not np.abs(scaled).max() < 2**49:
        raise InputError(f"The values are too large to store at precision {precision}.")
    nearest = np.rint(scaled)
    if truncate:
        # A value written as 0.7 is held as 0.6999999..., and must not be cut to 0.6.
        is_whole = (nearest / 10.0**precision).astype(values.dtype) == values
        nearest = np.where(is_whole, nearest, np.trunc(scaled))
    return nearest.astype(np.int64)


def serialise(parts: Parts) -> bytes:
    return b"".join(_pages(parts))


def write(path: StrPath, parts: Parts) -> None:
    with replacing(os.fspath(path)) as file:
        file.writelines(_pages(parts))


def deflated(array: NDArray[Any] | bytes) -> NDArray[np.uint8]:
    return np.frombuffer(zlib.compress(bytes(array), 9, wbits=-15), np.uint8)


def _pages(parts: Parts) -> Iterator[bytes]:
    """The file a page at a time, so that no tensor is copied whole, and then its checksums."""
    # The widest types come first, which keeps every tensor aligned.
    names = sorted(parts.tensors, key=lambda name: (-parts.tensors[name].itemsize, name))
    tensors = {name: np.ascontiguousarray(parts.tensors[name]) for name in names}
    pieces = [tensor.reshape(-1).view(np.uint8).data for tensor in tensors.values()]
    page, sums = b"", []
    for piece in (_header(parts.manifest, tensors, pieces), *pieces):
        for at in range(0, len(piece), PAGE):
            page += bytes(piece[at : at + PAGE])
            if len(page) >= PAGE:
                sums.append(zlib.crc32(page[:PAGE]))
                yield page[:PAGE]
                page = page[PAGE:]
    yield page + np.array([*sums, zlib.crc32(page)] if page else sums, "<u4").tobytes()


def _header(manifest: Manifest, tensors: Tensors, pieces: list[memoryview]) -> bytes:
    digest = hashlib.sha256(manifest._replace(format=FORMAT, id="").as_json().encode())
    for piece in pieces:
        digest.update(piece)
    manifest = manifest._replace(format=FORMAT, id=digest.hexdigest()[:16])
    header: dict[str, Any] = {"__metadata__": {MANIFEST_KEY: manifest.as_json()}}
    types, end = {np.dtype(dtype): name for name, dtype in DTYPES.items()}, 0
    for name, tensor in tensors.items():
        offsets = [end, end := end + tensor.nbytes]
        header[name] = {
            "dtype": types[tensor.dtype],
            "shape": tensor.shape,
            "data_offsets": offsets,
        }
    # The header says how many checksums there are, and its own length can change that number.
    size = 0
    while True:
        header[CHECKSUMS] = {"dtype": "U8", "shape": [size], "data_offsets": [end, end + size]}
        text = json.dumps(header, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 8)
        if size == (size := 4 * -(-(8 + len(text) + end) // PAGE)):
            limits.check("bytes of labels and other facts", len(text), LARGEST_HEADER - 8)
            return len(text).to_bytes(8, "little") + text


def _vocabulary(words: Sequence[str], tiers: bool) -> tuple[NDArray[np.intp], Tensors]:
    """The index in `words` of each row, and the tensors that hold the list."""
    limits.check("words", len(words), limits.WORDS)
    keys = [word.encode() for word in words]
    limits.check("bytes in a word", max(map(len, keys)), limits.WORD_BYTES)
    order = np.argsort(np.array(keys, object), kind="stable")
    keys.sort()
    if any(not key or b"\n" in key or key == before for before, key in pairwise([b"", *keys])):
        raise InputError("A bundle's words must be distinct, not empty, and on one line each.")
    blocks = [deflated(b"\n".join(keys[at : at + BLOCK])) for at in range(0, len(keys), BLOCK)]
    tensors: Tensors = {
        "vocabulary.blocks": np.concatenate(blocks),
        "vocabulary.firsts": np.frombuffer(b"\n".join(keys[::BLOCK]), np.uint8),
        "vocabulary.offsets": np.array([0, *accumulate(map(len, blocks))], "<u4"),
    }
    if tiers:
        tier = (TIERS_AN_OCTAVE * np.log2(order + 1)).astype(np.uint8)
        tensors["vocabulary.tiers"] = deflated(tier)
    return order, tensors


def _integers(blocks: Iterable[NDArray[np.int64]], count: int, basis: Basis) -> Tensors:
    integers, at = np.empty((count, basis.width), np.uint8), 0
    for block in blocks:
        integers[at : (at := at + len(block))] = basis.encode_rows(block)
    return {"integers": integers, "moduli": np.array(basis.moduli, "<u8")}
