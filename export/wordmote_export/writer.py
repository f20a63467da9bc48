"""Writes bundles. The same parts always give the same bytes."""

import hashlib
import json
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from wordmote import InputError, limits, text
from wordmote.bundle import CHECKSUMS, FORMAT, MANIFEST_KEY, PAGE, StrPath
from wordmote.crt import Basis
from wordmote.output import replacing
from wordmote.vocabulary import BLOCK

TIERS_AN_OCTAVE = 4
ROWS_AT_ONCE = 256
Floats = NDArray[np.floating[Any]]


@dataclass
class Parts:
    manifest: dict[str, Any]
    tensors: dict[str, NDArray[Any]]


def integer_parts(
    words: Sequence[str], table: Floats, precision: int, truncate: bool = False
) -> Parts:
    """One integer for each word. `words` come in falling order of frequency."""
    order, parts = _vocabulary_parts(words, tiers=True)
    extremes = to_fixed(np.stack([table.min(axis=0), table.max(axis=0)]), precision, truncate)
    basis = storage_basis(extremes)
    blocks = (to_fixed(table[rows], precision, truncate) for rows in _runs(order))
    _add_integers(parts, blocks, len(words), basis, precision)
    parts.tensors["centres"] = np.array(basis.centres, "<i8")
    parts.manifest["vectors"] |= {"bound": max(int(np.abs(extremes).max()), 1), "books": 0}
    return parts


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
) -> Parts:
    """Codes for each word, and an integer for each codeword.

    A classifier's `codes` have one more row than `words`, for unknown tokens. With `room`, the
    stored moduli hold the sum of that many words, so the device adds them just as they are.
    """
    order, parts = _vocabulary_parts(words, tiers=len(codes) == len(words))
    codes = codes[[*order, *range(len(words), len(codes))]]
    books, size, dimensions = codebooks.shape
    limits.check("codebooks", books, limits.CODEBOOKS)
    fixed = to_fixed(codebooks, precision)
    word_bounds = np.ones(dimensions, np.int64)
    for run in _runs(codes):
        values = sum(book[column] for book, column in zip(fixed, run.T, strict=True))
        word_bounds = np.maximum(word_bounds, np.abs(values).max(axis=0))
    bound, bits = int(word_bounds.max()), (size - 1).bit_length()
    bounds = np.maximum(np.maximum(word_bounds, np.abs(fixed).max(axis=(0, 1))), bound * room)
    _add_integers(parts, fixed, books * size, storage_basis(np.stack([-bounds, bounds])), precision)
    unpacked = np.unpackbits(codes[..., None], axis=2, count=bits, bitorder="little")
    parts.tensors["codes"] = np.packbits(unpacked.reshape(len(codes), -1), 1, bitorder="little")
    parts.manifest["vectors"] |= {"bound": bound, "books": books, "bits": bits}
    return parts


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
    with _saved(parts) as file:
        return file.read()


def write(path: StrPath, parts: Parts) -> None:
    with replacing(Path(path)) as file, _saved(parts) as saved:
        shutil.copyfileobj(saved, file)


@contextmanager
def _saved(parts: Parts) -> Iterator[BinaryIO]:
    """The bundle as a temporary file: saving to memory would copy every tensor twice."""
    tensors = {name: np.ascontiguousarray(parts.tensors[name]) for name in sorted(parts.tensors)}
    digest = hashlib.sha256(json.dumps(parts.manifest).encode())
    for tensor in tensors.values():
        digest.update(tensor.data)
    manifest = {"format": FORMAT, "id": digest.hexdigest()[:16], **parts.manifest}
    metadata = {MANIFEST_KEY: json.dumps(manifest, separators=(",", ":"))}
    # The header records how many checksums there are, and its own length can change that number.
    pages = -(-sum(tensor.nbytes for tensor in tensors.values()) // PAGE)
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "bundle")
        while True:
            tensors[CHECKSUMS] = np.zeros(4 * pages, np.uint8)
            safetensors.numpy.save_file(tensors, draft, metadata)
            covered = draft.stat().st_size - 4 * pages
            if pages == (pages := -(-covered // PAGE)):
                break
        with draft.open("r+b") as file:
            sums = [
                zlib.crc32(file.read(min(PAGE, covered - at))) for at in range(0, covered, PAGE)
            ]
            file.write(np.array(sums, "<u4").tobytes())
            file.seek(0)
            yield file


def deflate(data: bytes) -> bytes:
    return zlib.compress(data, 9, wbits=-15)


def _vocabulary_parts(words: Sequence[str], tiers: bool) -> tuple[NDArray[np.intp], Parts]:
    """The index in `words` of each row, and the parts that hold the vocabulary."""
    limits.check("words", len(words), limits.WORDS)
    keys = [word.encode() for word in words]
    limits.check("bytes in a word", max(map(len, keys)), limits.WORD_BYTES)
    order = np.argsort(np.array(keys, object), kind="stable")
    keys.sort()
    if any(not key or b"\n" in key or key == before for before, key in pairwise([b"", *keys])):
        raise InputError("A bundle's words must be distinct, not empty, and on one line each.")
    blocks = [deflate(b"\n".join(keys[at : at + BLOCK])) for at in range(0, len(keys), BLOCK)]
    tensors = {
        "vocabulary.blocks": np.frombuffer(b"".join(blocks), np.uint8),
        "vocabulary.firsts": np.frombuffer(b"\n".join(keys[::BLOCK]), np.uint8),
        "vocabulary.offsets": np.array([0, *accumulate(map(len, blocks))], "<u4"),
    }
    if tiers:
        tier = (TIERS_AN_OCTAVE * np.log2(order + 1)).astype(np.uint8)
        tensors["vocabulary.tiers"] = np.frombuffer(deflate(tier.tobytes()), np.uint8)
    return order, Parts({"vocabulary": {"words": len(words), "tokeniser": text.RULES}}, tensors)


def _add_integers(
    parts: Parts,
    blocks: Iterable[NDArray[np.int64]],
    count: int,
    basis: Basis,
    precision: int,
) -> None:
    integers = np.empty((count, basis.width), np.uint8)
    rows = (row for block in blocks for row in block.tolist())
    for i, row in enumerate(rows):
        integers[i] = np.frombuffer(basis.encode(row).to_bytes(basis.width, "little"), np.uint8)
    parts.tensors |= {"integers": integers, "moduli": np.array(basis.moduli, "<u8")}
    parts.manifest["vectors"] = {"dimensions": len(basis.moduli), "precision": precision}


def _runs(items: Any) -> Iterator[Any]:
    return (items[start : start + ROWS_AT_ONCE] for start in range(0, len(items), ROWS_AT_ONCE))
