"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
BLUFF = [sys.executable, "-m", "companion"]
SERVICE = {**os.environ, "MALLOC_ARENA_MAX": "1"}  # as in systemd/bluff.service
# The child is started from a bare interpreter: a process inherits the peak of the one that it was forked from.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def cpu_ms(work: Callable[..., object], *arguments: object, runs: int = 3) -> float:
    """The best of a few runs."""
    times = []
    for _ in range(runs):
        started = time.process_time()
        work(*arguments)
        times.append(time.process_time() - started)
    return min(times) * 1000


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def peak_mb(*arguments: object) -> float:
    done = subprocess.run([sys.executable, "-c", _PEAK, *BLUFF, *map(str, arguments)], capture_output=True, check=True)
    return int(done.stdout) * 1024 / 10**6


def memory_mb(field: str = "VmRSS", process: int | str = "self") -> float:
    line = next(line for line in Path(f"/proc/{process}/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) * 1024 / 10**6
