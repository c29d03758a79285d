"""Confining a command, by bubblewrap on Linux and by `sandbox-exec` on macOS.

The command has no network, writes to one folder, and reads only the paths that are listed.
"""

import glob
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from wslab._base.errors import WslabError
from wslab._base.memory import budget
from wslab._base.paths import bundled, cache_root
from wslab.cli.running import PYTHON
from wslab.io import nltk_data

PACKAGE = Path(__file__).resolve().parents[2]
LIBRARIES = [Path(p).resolve() for p in sys.path if p.endswith(("site-packages", "dist-packages"))]
PASSED_ON = ("WSLAB_MEMORY", "WSLAB_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
SYSTEM = [
    *("/usr", "/bin", "/lib", "/lib64", "/sys/devices/system/cpu", "/nix/store"),
    *("/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts", "/etc/localtime"),
    *("/System/Library", "/System/Cryptexes/OS", "/Library/Apple", "/Library/Fonts"),
    *("/private/var/db/dyld", "/private/var/db/timezone", "/opt/homebrew/Cellar"),
]
# A later rule overrides an earlier one. Without the root folder's listing, no program starts.
MACOS_PROFILE = """(version 1)
(deny default)
(allow process-exec process-fork file-read-metadata file-map-executable ipc-posix-sem)
(allow signal (target same-sandbox))
(deny process-info*)
(allow process-info* (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.")
    (sysctl-name-prefix "kern.os") (sysctl-name "kern.version") (sysctl-name "kern.hostname")
    (sysctl-name "kern.argmax") (sysctl-name "kern.usrstack64")
    (sysctl-name "kern.maxfilesperproc") (sysctl-name "sysctl.proc_translated"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null"))
"""


def confined(home: Path, readable: Iterable[Path], hidden: Iterable[Path]) -> list[str]:
    """The start of a command that writes in `home`, and reads Python, the data and `readable`.

    Where a readable path and a hidden one lie one within the other, the inner one decides.
    """
    python = [*map(Path, [*SYSTEM, sys.prefix, sys.base_prefix]), *LIBRARIES, PACKAGE]
    data = [bundled("data"), *nltk_data.search_path()]
    environment = _environment(home)
    for name in ("WSLAB_CORPUS", "WSLAB_DATA"):  # a path, a pattern, or a corpus's name
        if value := os.path.expanduser(os.environ.get(name, "")):
            found = [value] if os.path.exists(value) else glob.glob(value, recursive=True)
            environment[name] = os.path.realpath(value) if found else value
            data += map(Path, map(os.path.realpath, found))
    shown = [path for path in (*python, *data, *readable) if os.path.exists(path)]
    private = Path.home(), cache_root(), bundled("notebooks"), *hidden
    rules = {path.resolve(): False for path in private if os.path.exists(path)}
    rules |= {path.resolve(): True for path in shown}

    def is_in_view(path: Path) -> bool:
        return next((rules[parent] for parent in path.parents if parent in rules), False)

    changes = [path for path in sorted(rules) if rules[path] != is_in_view(path)]
    command = ["/usr/bin/env", "-i", *map("=".join, environment.items())]
    if sys.platform == "darwin":
        lines = [f"({'allow' if rules[p] else 'deny'} file-read* {_subpath(p)})" for p in changes]
        lines.append(f"(allow file-read* file-write* {_subpath(home)})")
        return [*command, "/usr/bin/sandbox-exec", "-p", MACOS_PROFILE + "\n".join(lines)]

    command += [shutil.which("bwrap") or "bwrap", "--die-with-parent", "--new-session"]
    command += ["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]
    command += ["--proc", "/proc", "--dev", "/dev"]
    sealed = ["/", "/dev"]
    for path in changes:
        if rules[path] or not path.is_dir():
            command += ["--ro-bind", str(path) if rules[path] else "/dev/null", str(path)]
        else:
            command += ["--tmpfs", str(path)]
            sealed.append(str(path))
    for link in {path for path in shown if path.is_symlink() and not is_in_view(path)}:
        command += ["--symlink", str(link.resolve()), str(link)]
    command += ["--size", str(2**20), "--tmpfs", "/dev/shm"]  # for the locks of multiprocessing
    command += ["--size", str(budget() // 2), "--tmpfs", str(home), "--chdir", str(home)]
    return command + [word for folder in sealed for word in ("--remount-ro", folder)]


def library_folders(root: Path) -> dict[str, str]:
    """The variables that keep under `root` what Numba compiles, and other libraries' own files."""
    names = ("NUMBA_CACHE_DIR", "MPLCONFIGDIR", "IPYTHONDIR")
    return {name: str(root / f".{name.lower()}") for name in names} | {"MPLBACKEND": "agg"}


def _environment(home: Path) -> dict[str, str]:
    """Variables with none of the user's secrets."""
    return {
        **{name: os.environ[name] for name in PASSED_ON if name in os.environ},
        **library_folders(home),
        "HOME": str(home),
        "TMPDIR": str(home),
        "WSLAB_CACHE": str(home / ".cache"),
        "WSLAB_OFFLINE": "1",
        "PATH": f"{PYTHON.parent}:/usr/bin:/bin",
        "PYTHONPATH": ":".join(map(str, [PACKAGE.parent, *LIBRARIES])),
        "PYTHONUTF8": "1",
        "NLTK_DATA": ":".join(str(path.resolve()) for path in nltk_data.search_path()),
    }


def _subpath(path: Path) -> str:
    return f"(subpath {json.dumps(str(path), ensure_ascii=False)})"


def require(home: Path) -> None:
    """Refuse unless Python starts in a sandbox here."""
    command = [*confined(home, [], []), str(PYTHON), "-c", "import wslab.cli.runner"]
    try:
        subprocess.run(command, cwd=home, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        cause = str(getattr(error, "stderr", "") or error).strip().splitlines()[-1]
        raise WslabError(
            f"Submissions are code, and no sandbox for them works here ({cause:.200}); install "
            "bubblewrap 0.8 or later on Linux or in WSL (`sudo apt install bubblewrap`), or give "
            "--unconfined in an account with nothing to lose."
        ) from None
