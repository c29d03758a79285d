"""What the benchmarks share."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

T = TypeVar("T")


def timed(job: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """The quickest of some runs in seconds, and the last one's value."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        value = job()
        times.append(time.perf_counter() - start)
    return min(times), value
