"""Where the recipe's work runs: on a GPU if there is one, on every core, and only once."""

import gc
import multiprocessing
import os
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import torch

from wordmote.output import replacing

Result = TypeVar("Result")

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
HALF = torch.bfloat16 if DEVICE.type == "cuda" else torch.float32
RUN = 20_000  # items that a process takes at a time

os.environ["TOKENIZERS_PARALLELISM"] = "false"  # each core has a process instead
torch.set_float32_matmul_precision("high")
torch.backends.cuda.enable_cudnn_sdp(False)  # it would compile a kernel for each batch's shape
_inherited: list[Callable[[slice], Any]] = []


def autocast() -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, torch.bfloat16 == HALF)


def in_parallel(work: Callable[[slice], Result], count: int) -> list[Result]:
    """The results of `work` on each run of `count` items. It must not touch the GPU."""
    _inherited[:] = [work]
    gc.freeze()  # or a forked process might free a tensor on the GPU
    with multiprocessing.get_context("fork").Pool() as pool:
        return pool.map(_work, [slice(i, min(i + RUN, count)) for i in range(0, count, RUN)], 1)


def joined(work: Callable[[slice], list[Result]], count: int) -> list[Result]:
    return list(chain.from_iterable(in_parallel(work, count)))


def kept(path: Path, make: Callable[[], Result]) -> Result:
    """What `make` returns, which a later run finds in `path`."""
    if path.exists():
        return torch.load(path, DEVICE, weights_only=False)
    made = make()
    with replacing(path) as file:
        torch.save(made, file, pickle_protocol=5)
    return made


def _work(run: slice) -> Any:
    return _inherited[0](run)
