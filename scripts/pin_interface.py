"""Pin the public names, signatures and flags as released, in tests/released/interface.json.

    python scripts/pin_interface.py

Run it when main is released. tests/released/test_interface.py then holds later code to it.
"""

import inspect
import json
import re
import typing
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import typer

from wslab.association import MEASURES
from wslab.cli import app
from wslab.methods.named import RECIPES
from wslab.metrics import METRICS
from wslab.scoring.datasets.catalogue import TASKS
from wslab.weighting import WEIGHTINGS

ROOT = Path(__file__).resolve().parents[1]
PINNED = ROOT / "tests" / "released" / "interface.json"
# Users meet these classes as what a function returns, so they may move.
RETURNED = {
    "Task": "wslab.scoring.task",
    "Result": "wslab.scoring.result",
    "Clusters": "wslab.clustering.cluster",
    "Diagnostics": "wslab.clustering.diagnostics",
    "Explanation": "wslab.analysis.explain",
    "Associations": "wslab.methods.models.first_order",
    "Responses": "wslab.methods.models.ranker",
}
NAMED_IN_PROSE = [
    *(f"wslab.io.nltk_data:{name}" for name in ("wordnet", "find", "files")),
    "wslab.ui.testing:operate_all",
    "wslab.cli:main",
    "wslab.weighting:Marginals",
]


def look_up(path: str) -> Any:
    """The object `module:name.member`, where a returned class has no module."""
    module, _, names = path.partition(":")
    found: Any = import_module(module or RETURNED[names.partition(".")[0]])
    for name in names.split("."):
        found = getattr(found, name)
    return found


def parameters(path: str) -> list[list[str]] | None:
    """Each parameter's name, kind and default; None for what users do not call."""
    thing = look_up(path)
    if not callable(thing) or path.partition(":")[2] in (
        *RETURNED,
        "Corpus",
        "Model",
        "WslabError",
    ):
        return None
    return [
        [p.name, p.kind.name, "" if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(thing).parameters.values()
    ]


def public_paths() -> Iterator[str]:
    module = name = ""
    for line in (ROOT / "docs" / "api.md").read_text("utf-8").splitlines():
        if line.startswith("## "):
            module = line[3:].strip("`") if "`" in line else ""
        elif found := re.match(r"- `(\w+)[(`]", line):
            name = found[1]
            yield f"{module}:{name}"
        elif found := re.match(r"  - `(\.\w+)", line):
            yield f"{module}:{name}{found[1]}"
    yield from NAMED_IN_PROSE
    for function in [*METRICS.values(), *WEIGHTINGS.values(), *MEASURES.values()]:
        if hasattr(import_module(function.__module__), function.__name__):
            yield f"{function.__module__}:{function.__name__}"


def type_name(parameter: Any) -> str:
    """Click's name for its type. Newer releases of Typer keep only the annotation."""
    if hasattr(parameter, "type"):
        return parameter.type.name
    kind = parameter.type_descriptor.annotation
    while typing.get_args(kind):  # a list, or an optional value
        kind = typing.get_args(kind)[0]
    name = {"bool": "boolean", "Path": "path"}.get(kind.__name__, kind.__name__)
    return name + " range" * (parameter.type_descriptor.parameter_info.min is not None)


def commands() -> dict[str, dict[str, Any]]:
    """Each command's arguments, by position, and its flags."""
    found: dict[str, dict[str, Any]] = {}
    for name, command in typer.main.get_command(app).commands.items():
        for place, p in enumerate(command.params):
            about = [type_name(p), p.required, bool(p.multiple), p.nargs, repr(p.default)]
            for flag in p.opts if p.opts[0].startswith("-") else [f"argument {place + 1}"]:
                found.setdefault(name, {})[flag] = about
        found.setdefault(name, {})
    return found


def tables() -> dict[str, dict[str, str]]:
    """What users can ask for by name. A recipe's code is a key of caches and sweep files."""
    named = {"metric": METRICS, "weighting": WEIGHTINGS, "task": TASKS}
    found = {kind: dict.fromkeys(table, "") for kind, table in named.items()}
    return found | {"recipe": {name: repr(recipe) for name, recipe in RECIPES.items()}}


if __name__ == "__main__":
    pinned = json.loads(PINNED.read_text("utf-8"))["names"]
    interface = {
        # A name that was once pinned stays so, even if the reference now lists it under a base.
        "names": {path: parameters(path) for path in [*pinned, *public_paths()]},
        "commands": commands(),
        "tables": tables(),
    }
    parts = (
        f'"{part}": {{\n'
        + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in entries.items())
        + "\n}"
        for part, entries in interface.items()
    )
    PINNED.write_text("{" + ",\n".join(parts) + "}\n", "utf-8")
