"""Running jobs side by side, with progress."""

import os
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

from wslab._base.errors import WslabError

T = TypeVar("T")
Executor: TypeAlias = Any  # None, one of concurrent.futures, or a Dask Client


def cores() -> int:
    """The number of threads to use: `WSLAB_THREADS`, or else the cores that we may run on."""
    if os.environ.get("WSLAB_THREADS", "").isdigit():
        return max(1, int(os.environ["WSLAB_THREADS"]))
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def in_order(
    function: Callable[..., T],
    jobs: Iterable[tuple[Any, ...]],
    workers: int | None = None,
    executor: Executor = None,
    if_stopped: Callable[[dict[Future[T], int]], None] | None = None,
) -> Generator[T, None, None]:
    """Yield `function(*job)` for each job, taking jobs only as fast as they are done.

    They run in `workers` threads, or else on the `executor`. After an error or Ctrl-C, our threads
    are waited for; or else `if_stopped` is given the jobs that have begun, with their numbers.
    """
    ahead = workers or cores() if executor is None else 2 * capacity(executor)
    pool = ThreadPoolExecutor(ahead) if executor is None else _plain(executor)
    waiting: dict[Future[T], int] = {}

    def results(leaving: int) -> Generator[T, None, None]:
        while len(waiting) > leaving:
            yield next(iter(waiting)).result()
            del waiting[next(iter(waiting))]

    try:
        for number, job in enumerate(jobs):
            waiting[pool.submit(function, *job)] = number
            yield from results(leaving=ahead)
        yield from results(leaving=0)
    finally:
        begun = {future: number for future, number in waiting.items() if not future.cancel()}
        if executor is None:
            pool.shutdown(wait=not (begun and if_stopped))
        if begun and if_stopped:
            if_stopped(begun)


def capacity(executor: Executor) -> int:
    """How many jobs an executor can run at once, as far as it tells."""
    if hasattr(executor, "nthreads"):
        return max(1, sum(executor.nthreads().values()))
    return int(getattr(executor, "_max_workers", cores()))


def _plain(executor: Executor) -> Any:
    if hasattr(executor, "get_executor"):
        return executor.get_executor(pure=False)  # our jobs write files
    if not hasattr(executor, "submit"):
        raise WslabError(
            f"{executor!r:.60} is not an executor; give a Dask Client or a ProcessPoolExecutor."
        )
    return executor


def progress(steps: Iterable[Any] | None = None, *, doing: str, **options: Any) -> Any:
    """A progress bar that appears only if the job takes over a second, and then goes away."""
    from tqdm.auto import tqdm

    return tqdm(steps, desc=doing, delay=1, leave=False, **options)
