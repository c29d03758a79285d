"""What a recorded figure was made from.

That is its code; the recipes, tasks and claims named there; the lemmatiser; and the SVD's solver.
"""

import ast
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

import wslab as ws
from wslab import shared_task
from wslab._base.paths import bundled
from wslab.corpus.annotation import parser
from wslab.methods.named import RECIPES
from wslab.replication.evidence import POOLS
from wslab.replication.table import stated
from wslab.scoring.datasets.catalogue import TASKS
from wslab.spaces import reduction

RESEARCH = Path(__file__).resolve().parents[1]
PLAIN = (str, int, float)


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def code_of(module: str) -> str:
    """A module of research/, with those there that it imports."""
    sources: dict[str, str] = {}
    waiting = [module]
    while waiting:
        path = RESEARCH / f"{waiting.pop().replace('.', '/')}.py"
        if path.exists() and path.as_posix() not in sources:
            sources[path.as_posix()] = source = path.read_text("utf-8")
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.ImportFrom):
                    waiting += [node.module, *(f"{node.module}.{n.name}" for n in node.names)]
                elif isinstance(node, ast.Import):
                    waiting += [each.name for each in node.names]
    return "\n".join(sources[name] for name in sorted(sources))


def fingerprints(code: str, paper: str | None = None) -> dict[str, str]:
    """Layout, comments, docstrings, imports and the wording of a claim make no difference."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef):
            node.body = [each for each in node.body if not _is_idle(each)]
    texts = {
        n.value for n in ast.walk(tree) if isinstance(n, ast.Constant) and isinstance(n.value, str)
    }
    texts |= {POOLS[name] for name in texts & POOLS.keys() if "Trials" in code} | {"default"}
    if "shared_task." in code:
        texts |= {*shared_task.SYSTEMS, *(test.task for test in shared_task.TESTS.values())}

    def named(names: Iterable[str]) -> list[str]:
        starts = tuple(text for text in texts if text.endswith("-") and len(text) > 1)  # f-strings
        return [name for name in names if name in texts or name.startswith(starts)]

    # ast.dump differs between versions of Python.
    leaves = [
        repr([type(node).__name__, *(v for _, v in ast.iter_fields(node) if isinstance(v, PLAIN))])
        for node in ast.walk(tree)
    ]
    sets = sorted(path.stem for path in (bundled("data") / "patterns").glob("*.toml"))
    rules = stated().query("paper == @paper")[["id", "above", "below", "margin", "needs"]]
    bounds = {"claims": _digest(rules.to_csv(index=False, lineterminator="\n"))} if paper else {}
    return {
        "code": _digest("\n".join(leaves)),
        **{f"recipe {name}": _digest(repr(RECIPES[name])) for name in named(RECIPES)},
        **{f"patterns {name}": _digest(repr(ws.Patterns(name).rules)) for name in named(sets)},
        **{f"task {name}": ws.load_task(name).fingerprint for name in named(TASKS)},
        **bounds,
        "lemmatiser": f"{parser.edition(parser.DEFAULT_MODEL)}, corrections {parser.CORRECTIONS}",
        "solver": f"edition {reduction.EDITION}",
    }


def _is_idle(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Import | ast.ImportFrom)
