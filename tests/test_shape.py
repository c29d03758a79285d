"""Rules of the design that ruff and import-linter cannot hold."""

import ast
import inspect
import re
from pathlib import Path

import pytest

from scripts.write_reference import is_called, public
from wslab.scoring.kinds import KINDS

PACKAGE = Path(__file__).parents[1] / "wslab"
TREES = {path: ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}
PUBLIC = {name: (heading, name, thing) for heading, name, thing in public()}
ENTRY_POINTS = {"load_corpus", "load_task", "load_vectors", "count", "cluster", "score", "sweep"}
ENTRY_POINTS |= {"Recipe", "Window", "Reduction", "explore", "explain", "compare", "panel"}


def private(name):
    return name.startswith("_") and not name.endswith("_")


def test_no_module_imports_a_private_name():
    # Ruff holds `other._name`; its rule for `from other import _name` spares a package's own.
    imported = [
        f"{path.name}: {alias.name}"
        for path, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if private(alias.name) and alias.name != "_base"
    ]
    assert imported == []


def test_no_class_uses_a_private_name_of_a_base_in_another_module():
    borrowed = []
    for path, tree in TREES.items():
        nodes = list(ast.walk(tree))
        own = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        stored = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
        own |= {getattr(node, "attr", getattr(node, "id", None)) for node in stored}
        own |= {"_asdict", "_replace", "_fields", "_field_defaults"}  # of named tuples
        used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        borrowed += [f"{path.name}: {name}" for name in used - own if private(name)]
    assert borrowed == []


def test_nothing_outside_the_kinds_asks_for_a_kind_by_name():
    asks = re.compile(rf"""kind(\.name)? (==|!=|in|not in) .*["']({"|".join(KINDS)})["']""")
    assert [path.name for path in TREES if asks.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_is_explained_and_a_list_of_parameters_is_whole(name):
    thing = PUBLIC[name][2]
    if not callable(thing) and "." not in name:
        return  # a constant has nowhere to keep a docstring
    doc = inspect.getdoc(thing)
    assert doc
    sections = dict(re.findall(r"^(\w+)\n-+\n(.*?)(?=^\w+\n-+\n|\Z)", doc, re.M | re.S))
    if name in ENTRY_POINTS:
        assert "Parameters" in sections and ">>>" in sections["Examples"]
    if "Parameters" in sections and is_called(*PUBLIC[name]):
        heads = re.findall(r"^\S[^:\n]*", sections["Parameters"], re.M)
        parameters = set(inspect.signature(thing).parameters) - {"self"}
        assert set(re.findall(r"\w+", " ".join(heads))) == parameters
