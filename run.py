"""Make wslab's environment if need be, then open the notebooks or run the tests.

python run.py lab [--folder FOLDER] [JupyterLab's arguments]
python run.py test [pytest's arguments]
python run.py quick [pytest's arguments]    the tests without the notebooks and the slow ones

A new environment is made with conda if that is found and succeeds, and otherwise with pip.
--conda or --pip chooses, and replaces an environment of the other kind.
"""

# This file runs before anything is installed: standard library only, and Python 3.8 will do.
from __future__ import annotations

import csv
import hashlib
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PREFIX = ROOT / ".wslab-env"
STAMP = PREFIX / "wslab-stamp"
WINDOWS = os.name == "nt"
ROUTES = ("--conda", "--pip")
FAILED = "Installing failed: mend the cause shown above, then run this command again."
NO_CONDA = "micromamba, mamba and conda are not found: install Miniforge, or leave --conda out."
# Each process may take a few GB, for a notebook.
PYTEST = ["python", "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
QUICK = ["-m", "not notebook and not slow", "-q"]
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


def in_venv(*arguments: str) -> list[str]:
    return [str(PREFIX / ("Scripts/python.exe" if WINDOWS else "bin/python")), "-m", *arguments]


def pip_install(*arguments: str) -> list[str]:
    # An older wheel rather than a newer source, which would need a compiler.
    return in_venv("pip", "install", "--prefer-binary", *arguments)


def against_pip() -> str | None:
    """Why this Python cannot take the pip route, if it cannot."""
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        return "Without conda, wslab needs Python 3.11 to 3.13: install one, or Miniforge."
    if sysconfig.get_platform() == "win-arm64":
        return "gensim has no wheel for Windows on Arm: install an x86-64 build of Python."
    if not find_spec("ensurepip"):
        return "This Python lacks pip: install your system's python3-venv, or Miniforge."
    return None


def route_taken() -> str | None:
    """The kind of the environment that is there."""
    if (PREFIX / "pyvenv.cfg").exists():
        return "--pip"
    return "--conda" if (PREFIX / "conda-meta").exists() else None


def make_environment(route: str | None = None) -> None:
    """Make the environment, unless a whole one was made here from this environment.yml."""
    # The place counts because an environment holds absolute paths, and breaks when moved.
    stamp = hashlib.sha256((ROOT / "environment.yml").read_bytes() + bytes(ROOT)).hexdigest()
    if STAMP.is_file() and STAMP.read_text() == stamp and route in (None, route_taken()):
        return
    conda, obstacle = find_conda(), against_pip()
    plans = {}
    if conda and route != "--pip":
        create = [conda, "env", "create", "--prefix", str(PREFIX), "--file", "environment.yml"]
        plans[f"{Path(conda).stem}: about 0.9 GB to download, and 6 GB on disk"] = [create]
    if not obstacle and route != "--conda":
        steps = [
            [sys.executable, "-m", "venv", str(PREFIX)],
            pip_install("--editable", ".[book,dask]"),
        ]
        plans["venv and pip: about 0.5 GB to download, and 2 GB on disk"] = steps
    if not plans:
        sys.exit(NO_CONDA if route == "--conda" else obstacle)
    for plan, steps in plans.items():
        if PREFIX.exists():
            print("Removing the environment: it is unfinished, moved or not as asked.", flush=True)
            STAMP.unlink(missing_ok=True)
            shutil.rmtree(PREFIX)
        print(f"Making the environment in {PREFIX}, once, with {plan}.", flush=True)
        if all(map(succeeds, steps)):
            STAMP.write_text(stamp)
            return
    sys.exit(FAILED)


def add_data() -> None:
    """Put into a venv the data that conda would bring, so that later runs need no network."""
    done = PREFIX / "wslab-has-data"
    if done.exists():
        return
    if from_publishers() or from_conda_forge():
        done.touch()
    else:
        print("Going on without them; run this command again with a network.", flush=True)


def from_publishers() -> bool:
    with (ROOT / "data" / "needed.csv").open(encoding="utf-8", newline="") as file:
        names = [row["name"] for row in csv.DictReader(file)]
    print("Getting the corpus, WordNet and the parser, once: 0.16 GB.", flush=True)
    # This fills PREFIX/nltk_data, where NLTK looks, and PREFIX/spacy.
    return succeeds(in_venv("wslab", "fetch", *names, "--to", str(PREFIX))) and succeeds(
        pip_install("--no-index", "--no-deps", *map(str, PREFIX.glob("spacy/*.whl")))
    )


def from_conda_forge() -> bool:
    print("Getting them from conda-forge instead: 0.5 GB, and a few minutes.", flush=True)
    return succeeds(pip_install("py-rattler>=0.30,<0.31")) and succeeds(
        in_venv("scripts.conda_data")
    )


def add_test_tools() -> None:
    done = PREFIX / "wslab-has-test-tools"
    if not done.exists() and not succeeds(pip_install("--editable", ".[book,dask,test]")):
        sys.exit(FAILED)
    done.touch()


def succeeds(step: list[str]) -> bool:
    variables = {
        "CONDA_ALWAYS_YES": "true",
        "MAMBA_ALWAYS_YES": "true",
        "CONDA_CHANNEL_PRIORITY": "strict",  # conda-forge's builds do not mix with Anaconda's
        "PYTHONNOUSERSITE": "1",
    }
    return not subprocess.call(step, cwd=ROOT, env={**os.environ, **variables})


def main(arguments: list[str]) -> int:
    routes = {argument for argument in arguments if argument in ROUTES}
    arguments = [argument for argument in arguments if argument not in ROUTES]
    if not arguments or arguments[0] not in COMMANDS or len(routes) > 1:
        print(__doc__)
        return 0 if arguments in (["-h"], ["--help"]) else 2
    try:
        make_environment(*routes)
        if route_taken() == "--pip":
            add_data()
            if arguments[0] != "lab":
                add_test_tools()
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
