"""Running a notebook's steps in another process, within limits of time, memory and output."""

import json
import os
import sys
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryDirectory, TemporaryFile
from time import monotonic
from typing import IO, Any

import psutil

from wslab._base.memory import budget

Steps = dict[str, tuple[str, str]]  # by a name such as "check 3"; `runner` tells the kinds
# The file itself may be a link, by which Python finds its virtual environment.
PYTHON = Path(sys.executable).parent.resolve() / Path(sys.executable).name
LONGEST_REPLY = {"run": 10_000, "ask": 10_000_000, "files": 100_000_000}  # bytes
START = "the start"  # a step that does nothing, so that no cell pays for Python's imports
SECONDS_TO_START, CELLS_IN_ALL = 120, 5  # a whole notebook has these, and the time of so many cells


class Stopped(Exception):
    """A step passed a limit, or Python died in it."""


@dataclass
class Run:
    """Each run starts in a new folder, with a copy of `given`. `confined` starts its command."""

    given: Path
    seconds: float
    variables: dict[str, str]
    confined: Callable[[Path], list[str]] | None = None
    memory: float = field(default_factory=budget)

    def replies(self, steps: Steps) -> dict[str, Any]:
        """Each step's reply. If one has to be stopped, the notebook is run again without it."""
        replies: dict[str, Any] = {}
        steps = {START: ("run", "")} | steps
        end = monotonic() + SECONDS_TO_START + CELLS_IN_ALL * self.seconds
        while not replies.keys() >= steps.keys():
            try:
                with closing(self.once(steps, end)) as each:
                    for name in steps:
                        replies[name] = next(each)
            except Stopped as cause:
                replies[name] = {"error": "Python did not start." if name == START else str(cause)}
                if name == START or monotonic() > end:
                    return dict.fromkeys(steps, replies[name]) | replies
                steps = {
                    other: step
                    for other, step in steps.items()
                    if other not in replies or (step[0] == "run" and other != name)
                }
        return replies

    def once(self, steps: Steps, end: float = inf) -> Generator[dict[str, Any], None, None]:
        """The replies of one process, as they come. Closing this ends the process."""
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder, TemporaryFile() as listed:
            listed.write(json.dumps(list(steps.values())).encode())
            listed.seek(0)
            home = Path(folder).resolve()
            command = self.confined(home) if self.confined else []
            command += [str(PYTHON), "-m", "wslab.cli.runner", str(self.given)]
            process = psutil.Popen(
                command,
                cwd=home,
                env=self._environment(),
                stdin=listed,
                stdout=PIPE,
                stderr=DEVNULL,
            )
            family = [process]
            with process, ThreadPoolExecutor(1) as reader:
                try:
                    for name, (kind, _) in steps.items():
                        reply = reader.submit(_reply, process.stdout, LONGEST_REPLY[kind])
                        seconds = SECONDS_TO_START if name == START else self.seconds
                        yield self._watch(reply, family, home, seconds, end)
                finally:
                    for member in family:
                        with suppress(psutil.Error):
                            member.kill()

    def _environment(self) -> dict[str, str]:
        environment = os.environ | self.variables | {"MPLBACKEND": "agg"}
        for name in ("WSLAB_CORPUS", "WSLAB_CACHE", "WSLAB_DATA"):  # it runs in another folder
            if (value := environment.get(name)) and (os.path.exists(value) or "*" in value):
                environment[name] = os.path.abspath(value)
        return environment

    def _watch(
        self, reply: Future[Any], family: list[Any], home: Path, seconds: float, end: float
    ) -> Any:
        """The reply, unless a limit is passed first. Each new process joins the `family`."""
        late = monotonic() + seconds
        while monotonic() < min(late, end):
            wait([reply], 0.1)
            size = 0
            for member in family:
                with suppress(psutil.Error):
                    size += member.memory_info().rss
            with suppress(psutil.Error):
                family += {*family[0].children(recursive=True)} - {*family}
            with suppress(OSError):  # bubblewrap keeps its files elsewhere, and limits them itself
                size += sum(path.lstat().st_size for path in home.rglob("*"))
            if size > self.memory:
                raise Stopped(f"It took over {self.memory / 1e9:g} GB of memory.")
            if reply.done():
                return reply.result()
        raise Stopped(f"It took over {seconds} s." if late < end else "The time ran out.")


def _reply(stream: IO[bytes], limit: int) -> dict[str, Any]:
    line = stream.readline(limit)
    try:
        return dict(json.loads(line))
    except (ValueError, TypeError, RecursionError):
        raise Stopped("Its result is too large." if line else "Python died in it.") from None
