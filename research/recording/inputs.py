"""What a recorded figure was made from: its code, and the recipes, tasks and claims named there."""

import ast
from collections.abc import Iterable
from hashlib import sha256

import wslab as ws
from wslab._base.paths import bundled
from wslab.methods.named import RECIPES
from wslab.replication.evidence import POOLS
from wslab.replication.table import stated
from wslab.scoring.datasets.catalogue import TASKS

PLAIN = (str, int, float)


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def fingerprints(code: str) -> dict[str, str]:
    """Layout, comments, docstrings and imports make no difference."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef):
            node.body = [each for each in node.body if not _is_idle(each)]
    texts = {
        n.value for n in ast.walk(tree) if isinstance(n, ast.Constant) and isinstance(n.value, str)
    }
    texts |= {POOLS[name] for name in texts & POOLS.keys() if "Trials" in code} | {"default"}

    def named(names: Iterable[str]) -> list[str]:
        starts = tuple(text for text in texts if text.endswith("-") and len(text) > 1)  # f-strings
        return [name for name in names if name in texts or name.startswith(starts)]

    # ast.dump differs between versions of Python.
    leaves = [
        repr([type(node).__name__, *(v for _, v in ast.iter_fields(node) if isinstance(v, PLAIN))])
        for node in ast.walk(tree)
    ]
    sets = sorted(path.stem for path in (bundled("data") / "patterns").glob("*.toml"))
    claims = stated().groupby("paper") if "verdicts(" in code else []
    return {
        "code": _digest("\n".join(leaves)),
        **{f"recipe {name}": _digest(repr(RECIPES[name])) for name in named(RECIPES)},
        **{f"patterns {name}": _digest(repr(ws.Patterns(name).rules)) for name in named(sets)},
        **{f"task {name}": ws.load_task(name).fingerprint for name in named(TASKS)},
        **{
            f"claims {name}": _digest(rows.to_csv(index=False, lineterminator="\n"))
            for name, rows in claims
            if name in texts
        },
    }


def _is_idle(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Import | ast.ImportFrom)
