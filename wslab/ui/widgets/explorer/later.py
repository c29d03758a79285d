"""Work done in small steps between a kernel's messages, so that controls stay responsive."""

import asyncio
from collections.abc import Callable, Iterator
from threading import RLock

# Long enough for the picture to leave the kernel before more work competes with it.
_FIRST_PAUSE, _PAUSE = 0.15, 0.005
_DONE = object()


class Later:
    """Runs one generator at a time, a step per turn of the event loop."""

    def __init__(self, guarded: Callable[[Callable[[], object]], Callable[[], None]]) -> None:
        self._guarded = guarded
        self._steps: Iterator[object] | None = None
        # A kernel may run widget callbacks and cells in different threads.
        self._lock = RLock()

    def start(self, steps: Iterator[object]) -> None:
        """Drop any unfinished work for these steps. With no event loop they run at once."""
        self._steps = steps
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            self.finish()
            return

        def turn() -> None:
            if self._step(steps):
                loop.call_later(_PAUSE, self._guarded(turn))

        loop.call_later(_FIRST_PAUSE, self._guarded(turn))

    def finish(self) -> None:
        """Run the remaining steps now."""
        while self._steps is not None and self._step(self._steps):
            pass

    def _step(self, steps: Iterator[object]) -> bool:
        with self._lock:
            return steps is self._steps and next(steps, _DONE) is not _DONE
