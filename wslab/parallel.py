"""Running jobs side by side, with progress."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")


def cores() -> int:
    """The number of threads to use: `WSLAB_THREADS`, or else the cores that we may run on."""
    if os.environ.get("WSLAB_THREADS", "").isdigit():
        return max(1, int(os.environ["WSLAB_THREADS"]))
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def in_order(
    function: Callable[..., T], jobs: Iterable[tuple[Any, ...]], workers: int | None = None
) -> Iterator[T]:
    """Yield `function(*job)` for each job, taking jobs only as fast as they are done."""
    workers = workers or cores()
    waiting: deque[Future[T]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        try:
            for job in jobs:
                waiting.append(pool.submit(function, *job))
                if len(waiting) > workers:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            for future in waiting:
                future.cancel()


def progress(steps: Iterable[Any] | None = None, *, doing: str, **options: Any) -> Any:
    """A progress bar that appears only if the job takes over a second, and then goes away."""
    from tqdm.auto import tqdm

    return tqdm(steps, desc=doing, delay=1, leave=False, **options)
