"""Running jobs side by side, with progress."""

import os
import sys
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from operator import length_hint
from types import SimpleNamespace
from typing import Any, TypeAlias, TypeVar

from wslab._base.errors import WslabError

T = TypeVar("T")
Executor: TypeAlias = Any  # None, one of concurrent.futures, or a Dask Client

_thread = threading.local()  # its `dropped` says that the thread's job is no longer wanted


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
    A job that is then still running ends at its own next step of `in_order`.
    """
    ahead = workers or cores() if executor is None else 2 * capacity(executor)
    dropped = threading.Event()
    mark = partial(setattr, _thread, "dropped", dropped)
    pool = ThreadPoolExecutor(ahead, initializer=mark) if executor is None else _plain(executor)
    waiting: dict[Future[T], int] = {}

    def results(leaving: int) -> Generator[T, None, None]:
        while len(waiting) > leaving:
            yield when_done(next(iter(waiting))).result()
            del waiting[next(iter(waiting))]

    try:
        for number, job in enumerate(jobs):
            stop_if_dropped()
            waiting[pool.submit(function, *job)] = number
            yield from results(leaving=ahead)
        yield from results(leaving=0)
    finally:
        begun = {future: number for future, number in waiting.items() if not future.cancel()}
        try:
            if begun and if_stopped:
                if_stopped(begun)
        finally:
            dropped.set()
            if executor is None:
                pool.shutdown(wait=not (begun and if_stopped))


@contextmanager
def droppable(
    dropped: threading.Event, report: Callable[[str], None] | None = None
) -> Iterator[None]:
    """Once the event is set, the block ends in `CancelledError` at its next step of `in_order`.

    Its progress bars go to `report`.
    """
    outer = dict(vars(_thread))
    _thread.dropped, _thread.report = dropped, report
    try:
        yield
    finally:
        _thread.dropped, _thread.report = outer.get("dropped"), outer.get("report")


def stop_if_dropped() -> None:
    """For a long loop that does not go through `in_order`."""
    if (dropped := getattr(_thread, "dropped", None)) and dropped.is_set():
        raise CancelledError


def when_done(future: Future[T]) -> Future[T]:
    """Wait in short spells: Ctrl-C does not end a long one on Windows, or once Polars is loaded."""
    while not future.done():
        wait([future], timeout=0.1)
    return future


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
    """A progress bar, in a terminal or a notebook. It appears after a second, and then goes."""
    from tqdm import tqdm  # as text: a widget would be an error in the reopened notebook

    report = getattr(_thread, "report", None)
    if report or type(sys.stderr).__module__.startswith("ipykernel"):
        output = SimpleNamespace(write=report) if report else _CellOutput()
        options |= {"file": output, "position": 0, "ncols": 78, "ascii": False}
    if report and steps is not None:  # a widget's work can be stopped at any step
        options.setdefault("total", length_hint(steps) or None)
        steps = _stoppable(steps)
    return tqdm(steps, desc=doing, delay=1, leave=False, disable=None, **options)


def _stoppable(steps: Iterable[T]) -> Iterator[T]:
    for step in steps:
        stop_if_dropped()
        yield step


class _CellOutput:
    """A line under a notebook's cell. Unlike a stream's, it takes no room once it is blank."""

    handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        content = {"text/plain": text.strip()} if text.strip() else {}
        if self.handle:
            self.handle.update(content, raw=True)
        elif content:
            self.handle = display(content, raw=True, display_id=True)
