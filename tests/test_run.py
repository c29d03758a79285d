import subprocess
import sys
from types import SimpleNamespace

import pytest

import run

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
    first = clone.call("lab", "--folder", "my work")
    assert "GB to download" in first.stdout
    assert first.stdout.endswith("wslab|lab|--folder|my work|")
    second = clone.call("test", "-k", "a or b", STATUS="3")
    assert (second.stdout, second.returncode) == ("python|-m|pytest|-k|a or b|", 3)
    assert clone.installs() == 1


def test_a_half_made_environment_is_made_again(clone):
    failed = clone.call("lab", INSTALL="1")
    assert failed.returncode == 1
    assert "run this command again" in failed.stderr
    (clone.root / ".wslab-env" / "debris").touch()
    assert clone.call("lab").returncode == 0
    assert clone.installs() == 2
    assert not (clone.root / ".wslab-env" / "debris").exists()


def test_changed_dependencies_or_a_moved_clone_remake_the_environment(clone):
    clone.call("lab")
    (clone.root / "environment.yml").write_text("dependencies: [python, numpy]")
    clone.call("lab")
    assert clone.installs() == 2
    clone.call("lab", at=clone.root.rename(clone.root.with_name("moved")))
    assert clone.installs() == 3


@pytest.mark.parametrize(("arguments", "status"), [([], 2), (["labs"], 2), (["--help"], 0)])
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


def test_without_conda_it_uses_venv_and_pip(no_conda, monkeypatch):
    steps = []
    monkeypatch.setattr(run.subprocess, "call", lambda step, **_: steps.append(step))
    run.make_environment()
    assert [step[:3] for step in steps] == [
        [sys.executable, "-m", "venv"],
        [str(run.PREFIX / "bin" / "python"), "-m", "pip"],
    ]


def test_an_old_python_is_refused_before_anything_is_removed(no_conda, monkeypatch):
    run.PREFIX.mkdir()
    monkeypatch.setattr(run, "sys", SimpleNamespace(version_info=(3, 9, 6), exit=sys.exit))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11"):
        run.make_environment()
    assert run.PREFIX.exists()
