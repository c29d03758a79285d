"""What Windows refuses, seen on Linux: to rename, remove or empty what is open or mapped."""

import os
import sys
from contextlib import contextmanager, suppress

WORKS = os.path.exists("/proc/self/maps")
_watchers = []
_ever_mapped = set()  # listing the maps is slow, so it is done only where one may be found


@contextmanager
def watching():
    """The calls that Windows would refuse. They still run, since code may swallow errors."""
    _watchers.append(refused := [])
    try:
        yield refused
    finally:
        _watchers.pop()


def _holders(path, only_mapped):
    """The open or mapped files that are `path`, or lie in it."""
    files = set()
    if any(f"{file}/".startswith(f"{path}/") for file in _ever_mapped):
        with open("/proc/self/maps", errors="surrogateescape") as maps:
            files = {line[line.index("/") : -1] for line in maps if path in line}
    for number in [] if only_mapped else os.listdir("/proc/self/fd"):
        with suppress(OSError):
            files.add(os.readlink(f"/proc/self/fd/{number}"))
    return [file for file in files if f"{file}/".startswith(f"{path}/")]


def _audit(event, arguments):
    if not _watchers:
        return
    if event == "mmap.__new__" and arguments[0] >= 0:
        _ever_mapped.add(os.readlink(f"/proc/self/fd/{arguments[0]}"))
    if event == "os.rename":
        paths = arguments[:2]
    elif event in ("os.remove", "os.rmdir", "shutil.rmtree"):
        # A name relative to an open folder is a step of `rmtree`, which was seen as a whole.
        paths = arguments[:1] if arguments[1] in (None, -1) else ()
    elif event == "open" and arguments[2] & os.O_TRUNC:
        paths = () if os.path.isdir(arguments[0]) else arguments[:1]  # as TemporaryFile gives
    else:
        return
    for path in (os.fsdecode(path) for path in paths if not isinstance(path, int)):
        # filelock has other code for Windows.
        if os.path.exists(path) and not os.path.islink(path) and not path.endswith(".lock"):
            held = _holders(os.path.realpath(path), only_mapped=event == "open")
            _watchers[-1] += [(event, path, file) for file in held]


if WORKS:
    sys.addaudithook(_audit)
