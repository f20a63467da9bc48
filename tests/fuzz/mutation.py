"""Seeded changes to sample inputs, so that CI covers the fuzz targets without a fuzzer."""

import os
import random

EFFORT = int(os.environ.get("FUZZ_EFFORT", 1))  # multiplies the number of inputs


def mutated(seeds, count):
    rng = random.Random(0)
    for _ in range(count * EFFORT):
        data = bytearray(rng.choice(seeds))
        for _ in range(rng.randint(1, 3)):
            at, other = rng.randrange(len(data) + 1), rng.choice(seeds)
            borrowed = other[rng.randrange(len(other)) :][: rng.randint(1, 8)]
            data[at : at + rng.choice([0, 1, 1, 4])] = rng.choice([b"", rng.randbytes(1), borrowed])
        yield bytes(data)
