"""Make wslab's environment if need be, then open the notebooks or run the tests.

python run.py lab [--folder FOLDER] [JupyterLab's arguments]
python run.py test [pytest's arguments]
python run.py quick [pytest's arguments]    the tests without the notebooks and the slow ones
"""

# This file runs before anything is installed: standard library only, and Python 3.8 will do.
from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PREFIX = ROOT / ".wslab-env"
STAMP = PREFIX / "wslab-stamp"
WINDOWS = os.name == "nt"
PYTEST = ["python", "-m", "pytest"]
QUICK = ["-m", "not notebook and not slow", "--numprocesses", "auto", "--maxprocesses", "4", "-q"]
COMMANDS = {"lab": ["wslab", "lab"], "test": PYTEST, "quick": PYTEST + QUICK}


def find_conda() -> str | None:
    # Often these are shell functions, and only the variables lead to the programs.
    names = ["micromamba", "mamba", os.getenv("MAMBA_EXE"), "conda", os.getenv("CONDA_EXE")]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


def activated() -> dict[str, str]:
    """The variables that put the environment, of either kind, before any other Python."""
    folders = [".", "Library/bin", "Scripts"] if WINDOWS else ["bin"]
    path = os.pathsep.join([*(str(PREFIX / name) for name in folders), os.getenv("PATH", "")])
    return {**os.environ, "PATH": path, "PYTHONNOUSERSITE": "1"}


def make_environment() -> None:
    """Make the environment, unless a whole one was made here from this environment.yml."""
    # The place counts because an environment holds absolute paths, and breaks when moved.
    stamp = hashlib.sha256((ROOT / "environment.yml").read_bytes() + bytes(ROOT)).hexdigest()
    if STAMP.is_file() and STAMP.read_text() == stamp:
        return
    conda = find_conda()
    if conda:
        plan = f"{Path(conda).stem}: about 1 GB to download, and 6 GB on disk."
        steps = [[conda, "env", "create", "--prefix", str(PREFIX), "--file", "environment.yml"]]
    elif (3, 11) <= sys.version_info[:2] <= (3, 13):
        plan = (
            "venv and pip: about 0.4 GB to download, and 1.8 GB on disk.\n"
            "This brings the small corpus only; docs/installing.md says how to add 'english'."
        )
        python = str(PREFIX / ("Scripts/python.exe" if WINDOWS else "bin/python"))
        steps = [
            [sys.executable, "-m", "venv", str(PREFIX)],
            [python, "-m", "pip", "install", "--editable", ".[dask,test]"],
        ]
    else:
        sys.exit("Without conda, wslab needs Python 3.11 to 3.13: install one, or Miniforge.")

    if PREFIX.exists():
        print("The environment is unfinished, moved or out of date; removing it.", flush=True)
        STAMP.unlink(missing_ok=True)
        shutil.rmtree(PREFIX)
    print(f"Making the environment in {PREFIX}, once, with {plan}", flush=True)
    variables = {
        "CONDA_ALWAYS_YES": "true",
        "MAMBA_ALWAYS_YES": "true",
        "CONDA_CHANNEL_PRIORITY": "strict",  # conda-forge's builds do not mix with Anaconda's
        "PYTHONNOUSERSITE": "1",
    }
    for step in steps:
        if subprocess.call(step, cwd=ROOT, env={**os.environ, **variables}):
            sys.exit("Installing failed: mend the cause shown above, then run this command again.")
    STAMP.write_text(stamp)


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        print(__doc__)
        return 0 if arguments in (["-h"], ["--help"]) else 2
    try:
        make_environment()
    except KeyboardInterrupt:
        sys.exit("Stopped: run this command again to finish installing.")
    variables = activated()
    program, *rest = COMMANDS[arguments[0]] + arguments[1:]
    command = [shutil.which(program, path=variables["PATH"]) or program, *rest]
    if arguments[0] != "lab":
        os.chdir(ROOT)
    if not WINDOWS:
        os.execve(command[0], command, variables)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the child to answer
    return subprocess.call(command, env=variables)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
