import subprocess
import sys
from types import SimpleNamespace

import pytest

import run
from wslab.io import needed

pytestmark = pytest.mark.skipif(run.WINDOWS, reason="the stand-in programs are shell scripts")


def program(path, body=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def clone(tmp_path):
    """A clone, with a stand-in for micromamba whose environment only echoes its arguments."""
    root, tools, log = tmp_path / "my clone é", tmp_path / "tools", tmp_path / "log"
    root.mkdir()
    (root / "run.py").write_bytes((run.ROOT / "run.py").read_bytes())
    (root / "environment.yml").write_text("dependencies: [python]")
    for name in ("python", "wslab"):
        program(tmp_path / "made" / "bin" / name, f'printf "%s|" {name} "$@"; exit ${{STATUS:-0}}')
    (tmp_path / "made" / "conda-meta").mkdir()
    body = f'echo made >> "{log}"; /bin/cp -R "{tmp_path}/made" "$4"; exit ${{INSTALL:-0}}'
    program(tools / "micromamba", body)

    def call(*arguments, at=root, **variables):
        command = [sys.executable, at / "run.py", *arguments]
        variables["PATH"] = str(tools)
        return subprocess.run(command, env=variables, capture_output=True, encoding="utf-8")

    def installs():
        return len(log.read_text().split()) if log.exists() else 0

    return SimpleNamespace(root=root, call=call, installs=installs)


def test_installs_once_and_passes_on_arguments_and_status(clone):
    first = clone.call("lab", "--conda", "--folder", "my work")
    assert "GB to download" in first.stdout
    assert first.stdout.endswith("wslab|lab|--folder|my work|")
    second = clone.call("test", "-k", "a or b", STATUS="3")
    cores = "--numprocesses=auto|--maxprocesses=4|--dist=worksteal"
    assert (second.stdout, second.returncode) == (f"python|-m|pytest|{cores}|-k|a or b|", 3)
    assert clone.installs() == 1


def test_a_half_made_environment_is_made_again(clone):
    failed = clone.call("--conda", "lab", INSTALL="1")
    assert failed.returncode == 1
    assert "run this command again" in failed.stderr
    (clone.root / ".wslab-env" / "debris").touch()
    assert clone.call("lab").returncode == 0
    assert clone.installs() == 2
    assert not (clone.root / ".wslab-env" / "debris").exists()


def test_changed_dependencies_or_a_moved_clone_remake_the_environment(clone):
    clone.call("lab", "--conda")
    (clone.root / "environment.yml").write_text("dependencies: [python, numpy]")
    clone.call("lab")
    assert clone.installs() == 2
    clone.call("lab", at=clone.root.rename(clone.root.with_name("moved")))
    assert clone.installs() == 3


@pytest.mark.parametrize(
    ("arguments", "status"),
    [([], 2), (["labs"], 2), (["lab", "--pip", "--conda"], 2), (["--help"], 0)],
)
def test_usage_installs_nothing(clone, arguments, status):
    result = clone.call(*arguments)
    assert "python run.py lab" in result.stdout
    assert (result.returncode, clone.installs()) == (status, 0)


@pytest.fixture
def no_conda(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("MAMBA_EXE", raising=False)
    monkeypatch.delenv("CONDA_EXE", raising=False)
    monkeypatch.setattr(run, "PREFIX", tmp_path / "env")
    monkeypatch.setattr(run, "STAMP", tmp_path / "stamp")


def test_the_fastest_installer_is_chosen(no_conda, tmp_path, monkeypatch):
    assert run.find_conda() is None
    program(tmp_path / "off the path" / "conda")
    monkeypatch.setenv("CONDA_EXE", str(tmp_path / "off the path" / "conda"))
    assert run.find_conda() == str(tmp_path / "off the path" / "conda")
    for name in ("conda", "mamba", "micromamba"):
        program(tmp_path / name)
        assert run.find_conda() == str(tmp_path / name)


@pytest.fixture
def steps(no_conda, monkeypatch):
    """The commands that would be run. Those with a word in `steps.failing` fail."""
    steps = SimpleNamespace(made=[], failing=set())

    def call(step, **_):
        steps.made.append(step)
        run.PREFIX.mkdir(exist_ok=True)
        if "venv" in step:
            (run.PREFIX / "pyvenv.cfg").touch()
        return not steps.failing.isdisjoint(step)

    monkeypatch.setattr(run.subprocess, "call", call)
    monkeypatch.setattr(run.os, "execve", lambda *_: sys.exit("started"))
    monkeypatch.chdir(run.ROOT)
    return steps


def started(steps, *arguments):
    """What each step before the command does."""
    steps.made.clear()
    with pytest.raises(SystemExit, match="started"):
        run.main(list(arguments))
    return [step[2] for step in steps.made]


def test_conda_is_the_default_and_pip_steps_in_unless_a_flag_forbids(steps, tmp_path):
    program(tmp_path / "conda")
    assert started(steps, "lab") == ["create"]
    run.STAMP.unlink()
    steps.failing = {"create"}
    with pytest.raises(SystemExit, match="Installing failed"):
        run.main(["lab", "--conda"])
    assert started(steps, "lab") == ["create", "venv", "pip", "wslab", "pip"]
    assert started(steps, "lab") == []


def test_without_conda_pip_brings_the_data(steps, tmp_path):
    assert started(steps, "lab") == ["venv", "pip", "wslab", "pip"]
    assert "--prefer-binary" in steps.made[1]
    assert steps.made[2][3:] == ["fetch", *needed.purposes(), "--to", str(run.PREFIX)]
    assert started(steps, "lab") == []
    assert started(steps, "test") == ["pip"] and ".[book,dask,test]" in steps.made[0]
    assert started(steps, "quick") == []
    program(tmp_path / "conda")
    assert started(steps, "lab", "--conda") == ["create"]


def test_data_that_the_publishers_do_not_give_come_from_conda_forge_or_the_next_time(steps):
    steps.failing = {"fetch", "scripts.conda_data"}
    assert started(steps, "lab") == ["venv", "pip", "wslab", "pip", "scripts.conda_data"]
    steps.failing = {"fetch"}
    assert started(steps, "lab") == ["wslab", "pip", "scripts.conda_data"]
    assert started(steps, "lab") == []


def test_conda_steps_in_where_pip_has_no_wheels(steps, tmp_path, monkeypatch):
    monkeypatch.setattr(run.sysconfig, "get_platform", lambda: "win-arm64")
    with pytest.raises(SystemExit, match="Windows on Arm"):
        run.main(["lab"])
    program(tmp_path / "conda")
    assert started(steps, "lab") == ["create"]


def test_an_environment_is_kept_where_the_route_asked_for_is_absent(steps):
    (run.PREFIX / "conda-meta").mkdir(parents=True)
    with pytest.raises(SystemExit, match="leave --conda out"):
        run.main(["lab", "--conda"])
    assert (run.PREFIX / "conda-meta").exists()


def test_an_old_python_is_refused_before_anything_is_removed(no_conda, monkeypatch):
    run.PREFIX.mkdir()
    monkeypatch.setattr(run, "sys", SimpleNamespace(version_info=(3, 9, 6), exit=sys.exit))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11"):
        run.make_environment()
    assert run.PREFIX.exists()
