"""Timing in this process and in new ones, and printing a ratio beside its target."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median

# Memory is the growth of the peak resident set, mapped pages of files included.
_PROBE = """
import time, numpy
{setup}
def kilobytes(field):
    return int(next(line for line in open("/proc/self/status") if field in line).split()[1])
before, start = kilobytes("VmRSS"), time.perf_counter()
{work}
print([1e3 * (time.perf_counter() - start), (kilobytes("VmHWM") - before) * 1024 / 1e6])
"""


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def new_process(work: str, setup: str = "", runs: int = 7) -> tuple[float, float]:
    """The median milliseconds and megabytes that `work` takes after numpy and `setup`."""
    command = [sys.executable, "-c", _PROBE.format(setup=setup, work=work)]
    outputs = (subprocess.run(command, check=True, capture_output=True) for _ in range(runs))
    times, sizes = zip(*(json.loads(output.stdout) for output in outputs), strict=True)
    return median(times), median(sizes)


def compare(work: str, unit: str, ours: float, theirs: float, target: float | None = None) -> None:
    """Print two costs. The ratio is theirs over ours, so more is better."""
    ratio = theirs / max(ours, 1e-9)
    verdict = f"{'meets' if ratio >= target else 'MISSES'} {target:.3g}" if target else ""
    print(f"{work:<62}{ours:>9.2f}{theirs:>10.2f} {unit:<3}{ratio:>8.2f}x  {verdict}", flush=True)
