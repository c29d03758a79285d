"""Running a notebook's steps in another process, within limits of time, memory and output."""

import json
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryDirectory, TemporaryFile
from time import monotonic
from typing import IO, Any

import psutil

from wslab._base.memory import budget
from wslab.cli import classroom, sandbox

Steps = dict[str, tuple[str, str]]  # by a name such as "check 3"; `runner` tells the kinds
LONGEST_REPLY = {"run": 10_000, "ask": 10_000_000, "files": 100_000_000}  # bytes
START = "the start"  # a step that does nothing, so that no cell pays for Python's imports
SECONDS_TO_START, CELLS_IN_ALL = 120, 5  # a whole notebook has these, and the time of so many cells


@dataclass
class Run:
    """Each run starts in a new folder, with a copy of `given`. `confined` starts its command."""

    given: Path
    seconds: int
    confined: Callable[[Path], list[str]] | None = None

    def replies(self, steps: Steps) -> dict[str, Any]:
        """Each step's reply. If one has to be stopped, the notebook is run again without it."""
        replies: dict[str, Any] = {}
        steps = {START: ("run", "")} | steps
        end = monotonic() + SECONDS_TO_START + CELLS_IN_ALL * self.seconds
        while not replies.keys() >= steps.keys():
            with TemporaryDirectory(ignore_cleanup_errors=True) as home:
                stopped = self._until_stopped(Path(home).resolve(), steps, replies, end)
            if stopped == START:
                return {name: {"error": "Python did not start."} for name in steps} | replies
            if stopped and monotonic() > end:
                return dict.fromkeys(steps, replies[stopped]) | replies
            steps = {
                name: step
                for name, step in steps.items()
                if name not in replies or (step[0] == "run" and name != stopped)
            }
        return replies

    def _until_stopped(self, home: Path, steps: Steps, replies: dict[str, Any], end: float) -> str:
        """Add to the replies, and return the name of the step that was stopped, if any."""
        command = self.confined(home) if self.confined else []
        command += [str(sandbox.PYTHON), "-m", "wslab.cli.runner", str(self.given)]
        environment = classroom.kernel_environment() | sandbox.library_folders(self.given)
        with TemporaryFile() as listed:
            listed.write(json.dumps(list(steps.values())).encode())
            listed.seek(0)
            process = psutil.Popen(
                command, cwd=home, env=environment, stdin=listed, stdout=PIPE, stderr=DEVNULL
            )
        family = [process]
        with process, ThreadPoolExecutor(1) as reader:
            try:
                for name, (kind, _) in steps.items():
                    reply = reader.submit(_reply, process.stdout, LONGEST_REPLY[kind])
                    seconds = SECONDS_TO_START if name == START else self.seconds
                    replies[name] = _watch(reply, family, home, seconds, end)
            except (MemoryError, TimeoutError, EOFError) as error:
                replies[name] = {"error": str(error)}
                return name
            finally:
                for member in family:
                    with suppress(psutil.Error):
                        member.kill()
        return ""


def _reply(stream: IO[bytes], limit: int) -> dict[str, Any]:
    line = stream.readline(limit)
    try:
        return dict(json.loads(line))
    except (ValueError, TypeError, RecursionError):
        raise EOFError("Its result is too large." if line else "Python died in it.") from None


def _watch(reply: Future[Any], family: list[Any], home: Path, seconds: int, end: float) -> Any:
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
        if size > budget():
            raise MemoryError(f"It took over {budget() / 1e9:g} GB of memory.")
        if reply.done():
            return reply.result()
    raise TimeoutError(f"It took over {seconds} s." if late < end else "The time ran out.")
