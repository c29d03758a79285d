import ast
import json
import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib import metadata
from pathlib import Path

import pytest
import yaml

from scripts import try_install
from wslab.io import nltk_data

ROOT = Path(__file__).parents[1]
CONDA_NAMES = {
    "matplotlib-base": "matplotlib",
    "seaborn-base": "seaborn",
    "dask-core": "dask",
    "python-build": "build",
}
CONDA_ONLY = {"python", "pip", "nltk_data", "spacy-model-en_core_web_sm", "-e ."}
PIP_ONLY = {"numba<0.63; sys_platform == 'darwin' and platform_machine == 'x86_64'"}
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
REQUIRED = set(PROJECT["dependencies"]).union(*PROJECT["optional-dependencies"].values())


def call(*command, **options):
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    variables |= options.pop("env", {})
    result = subprocess.run(command, env=variables, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def files(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in paths if not any(part.startswith(".") for part in path.parts)}


def test_conda_and_pip_ask_for_the_same_versions():
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    listed = set()
    for requirement in conda + pip["pip"]:
        name, sign, version = requirement.partition(">=")
        if name not in CONDA_ONLY:
            listed.add(CONDA_NAMES.get(name, name) + sign + version)
    assert listed == REQUIRED - PIP_ONLY - {*PROJECT["optional-dependencies"]["transformer"]}
    assert any(line.startswith("python" + PROJECT["requires-python"]) for line in conda)
    assert "-e ." in pip["pip"]


def test_what_is_imported_is_declared_and_none_of_it_by_its_address():
    modules = set()
    for path in (ROOT / "wslab").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    makers = metadata.packages_distributions()
    declared = {re.match(r"[\w-]+", requirement)[0] for requirement in REQUIRED}
    undeclared = {
        module
        for module in modules - sys.stdlib_module_names - {"wslab"}
        if declared.isdisjoint(name.lower() for name in makers.get(module, [module]))
    }
    assert undeclared == set()
    assert [requirement for requirement in REQUIRED if "@" in requirement] == []


def from_wheel(source):
    # By way of the source distribution, so that it is tested too.
    call(sys.executable, "-m", "build", "--no-isolation", cwd=source)
    (wheel,) = source.glob("dist/*.whl")
    return wheel


def from_git(source):
    if not shutil.which("git"):
        pytest.skip("needs git")
    settings = ["user.name=test", "user.email=test@example.invalid", "commit.gpgsign=false"]
    git = ["git", *(word for setting in settings for word in ("-c", setting))]
    for step in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        call(*git, *step, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [from_wheel, from_git])
@pytest.mark.slow
def test_works_when_installed_away_from_the_checkout(package, tmp_path):
    source, prefix = tmp_path / "source", tmp_path / "venv"
    for name in ("wslab", "data", "docs", "notebooks", "research"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)

    venv.create(prefix, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": prefix, "platbase": prefix})
    scripts, installed = Path(paths["scripts"]), Path(paths["purelib"]) / "wslab"
    # Borrow the dependencies. Their own .pth files, which lead to the checkout, are not read.
    (installed.parent / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    call(scripts / "python", "-m", "pip", "install", *offline, package(source))
    source.rename(tmp_path / "gone")

    where = call(scripts / "python", "-c", "import wslab; print(wslab.__file__)", cwd=tmp_path)
    assert Path(where.strip()).parent.samefile(installed)
    assert list(prefix.rglob("research")) == list(prefix.rglob("draw_tasks.py")) == []
    assert files(installed / "data") == files(ROOT / "data")

    # JupyterLab prints its version and stops; tests/test_lab.py starts the server.
    jupyter = {"JUPYTER_DATA_DIR": str(tmp_path / "jupyter")}
    call(scripts / "wslab", "lab", "--folder", "work", "--version", cwd=tmp_path, env=jupyter)
    manual = {Path("manual", "docs", name) for name in files(ROOT / "docs")}
    assert files(tmp_path / "work") >= files(ROOT / "notebooks") | manual > manual

    summary = json.loads(
        call(scripts / "wslab", "score", "sample", "nouns", "--json", cwd=tmp_path)
    )
    assert 0 < summary["purity"] <= summary["coverage"] <= 1

    # scripts/try_install.py does this for all the data, with no borrowed dependencies.
    if (verbnet := nltk_data.installed("verbnet3")) and verbnet.is_dir():
        listing = installed / "data/downloads.csv"
        with try_install.serving(tmp_path / "served", listing, names=["verbnet3"]):
            online = {"WSLAB_OFFLINE": "0", "WSLAB_CACHE": "cache", "no_proxy": "127.0.0.1"}
            call(scripts / "wslab", "fetch", "verbnet3", cwd=tmp_path, env=online)
        assert files(tmp_path / "cache/downloads") == files(tmp_path / "served")
