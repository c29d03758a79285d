"""Work for a control that was moved in the browser runs in a thread, and only the newest counts."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from IPython import get_ipython

from wslab._base.parallel import droppable

NAME = "wslab widget"


class Newest:
    """Runs one job at a time. A new job drops the last, which ends at its next check."""

    def __init__(self) -> None:
        self._dropped = threading.Event()
        self._thread: threading.Thread | None = None
        self._turn = threading.Lock()  # a user's function need not be safe to run twice at once
        self._showing = threading.RLock()

    def start(self, job: Callable[[], Callable[[], None]], at_once: bool = False) -> None:
        """Run `job`, and then, unless it has been dropped, what it returns.

        A control that a program moves is answered before the program goes on.
        """
        with self._showing:
            self.drop()
            dropped = self._dropped = threading.Event()

        def run() -> None:
            with suppress(CancelledError), droppable(dropped):
                show = job()
                with self._showing:
                    if not dropped.is_set():
                        show()

        def in_turn() -> None:
            with self._turn:
                if not dropped.is_set():
                    run()

        if at_once or not moved_in_browser():
            return run()
        thread = threading.Thread(target=in_turn, name=NAME, daemon=True)
        thread.start()
        self._thread = thread

    def drop(self) -> None:
        """Let nothing that was started so far be shown."""
        with self._showing:
            self._dropped.set()

    def wait(self) -> None:
        """Until the newest job is done."""
        while self._thread and self._thread.is_alive() and not self._dropped.is_set():
            self._thread.join(0.1)


def moved_in_browser() -> bool:
    """Whether this call answers a widget's message, or follows from work that does."""
    if threading.current_thread().name == NAME:
        return True
    kernel: Any = getattr(get_ipython(), "kernel", None)
    return bool(kernel) and kernel.get_parent().get("header", {}).get("msg_type") == "comm_msg"
