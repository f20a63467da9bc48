"""A matrix of mostly small numbers, stored as deflated whole multiples of a step."""

import zlib

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..bundle.reader import Bundle

LARGEST = 32_000


def rounded(values: Floats, step: float) -> Floats:
    return np.rint(values / np.float32(step)).clip(-LARGEST, LARGEST) * np.float32(step)


def packed(values: Floats, step: float) -> NDArray[np.uint8]:
    """Each multiple is low + 256 high, in signed bytes. The highs, mostly 0, come last."""
    multiples = (rounded(values, step) / np.float32(step)).astype(np.int16).ravel()
    low = multiples.astype(np.int8)
    high = ((multiples - low) >> 8).astype(np.int8)
    deflater = zlib.compressobj(wbits=-15, strategy=zlib.Z_RLE)  # longer matches are only chance
    data = deflater.compress(low.tobytes() + high.tobytes()) + deflater.flush()
    return np.frombuffer(data, np.uint8)


def read(bundle: Bundle, name: str, shape: tuple[int, int], step: float) -> Floats:
    low, high = bundle.inflated(name, "i1", 2 * shape[0] * shape[1]).reshape(2, *shape)
    return np.multiply(high.astype(np.int16) * np.int16(256) + low, step, dtype=np.float32)
