"""A notebook's tagged cells, run without its plots and widgets."""

import ast
from pathlib import Path
from typing import Any

import nbformat

NOTEBOOKS = Path(__file__).resolve().parents[2] / "notebooks"
WITH_CLAIMS = [f"{number:02}" for number in (*range(2, 12), 13)]


def tagged(number: str, tag: str) -> str:
    """The code of the cells that have the tag, less what they only print or show."""
    (path,) = NOTEBOOKS.glob(f"{number}_*.ipynb")
    cells = nbformat.read(path, as_version=4).cells
    bodies = [ast.parse(cell.source).body for cell in cells if tag in cell.metadata.get("tags", [])]
    kept = (each for body in bodies for each in body if not _only_shows(each, each is body[-1]))
    return "\n".join(map(ast.unparse, kept))


def _only_shows(statement: ast.stmt, is_last: bool) -> bool:
    called = ast.unparse(statement).partition("(")[0]
    return (
        isinstance(statement, ast.Expr) and called != "verdicts" and (is_last or called == "print")
    )


def run(number: str, tag: str = "evidence") -> dict[str, Any]:
    """The names that they define, on the default corpus. `_` is the table of verdicts."""
    names: dict[str, Any] = {"print": lambda *_, **__: None}
    for statement in ast.parse(tagged(number, tag)).body:
        where = f"<notebook {number}>"
        if isinstance(statement, ast.Expr):
            names["_"] = eval(compile(ast.Expression(statement.value), where, "eval"), names)
        else:
            exec(compile(ast.Module([statement], []), where, "exec"), names)
    return names
