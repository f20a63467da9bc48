"""Timing in this process and in new ones, and printing a ratio."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median

# Memory is the growth of the peak resident set, mapped pages of files included.
_PROBE = """
import time, numpy
{setup}
def kilobytes(field):
    return int(next(line for line in open("/proc/self/status") if field in line).split()[1])
before, start = kilobytes("VmRSS"), time.thread_time()
{work}
print([1e3 * (time.thread_time() - start), (kilobytes("VmHWM") - before) * 1024 / 1e6])
"""


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def new_process(work: str, setup: str = "", runs: int = 7) -> tuple[float, float]:
    """The median milliseconds and megabytes that `work` takes after numpy and `setup`."""
    command = [sys.executable, "-c", _PROBE.format(setup=setup, work=work)]
    # An installed package is compiled, so the checkout's must be too: the median drops that run.
    compiled = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    run = partial(subprocess.run, command, check=True, capture_output=True, env=compiled)
    outputs = (run() for _ in range(runs))
    times, sizes = zip(*(json.loads(output.stdout) for output in outputs), strict=True)
    return median(times), median(sizes)


def compare(work: str, unit: str, ours: float, theirs: float) -> None:
    """Print two costs. The ratio is theirs over ours, so more is better."""
    print(f"{work:<72}{ours:>9.2f}{theirs:>10.2f} {unit:<3}{theirs / ours:>8.2f}x", flush=True)
