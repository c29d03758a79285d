"""Cells that are put into a notebook while it runs, to test its prose and its checks.

See "Add a notebook" in docs/architecture.md. A probe prints what is wrong, and otherwise nothing.
"""

import re
from typing import Any

import pandas as pd
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from wslab.cli.classroom import is_tagged, starter
from wslab.recorded import recorded
from wslab.replication.table import SHOWN

# A number or some words in italics, with the Python that gives them; or a bare condition.
HELD = re.compile(
    r"(?:(?P<number>−?\d+(?:,\d{3})*(?:\.\d+)?%?)|\*(?P<words>[^*]+)\*)?<!--(?P<code>.+?)-->"
)


def insert(notebook: NotebookNode, prose: bool = True) -> None:
    """Follow each held paragraph, and each exercise's check, with its probe."""
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        call = None
        if cell.cell_type == "markdown" and prose and HELD.search(cell.source):
            call = f"prose(globals(), {cell.source!r})"
        if is_tagged(cell, "check"):
            solution = cells[-1]
            wrong = solution.source.replace(*solution.metadata["mistake"])
            call = f"exercise(globals(), {cell.source!r}, {starter(solution.source)!r}, {wrong!r})"
        cells.append(cell)
        if call:
            source = f"__import__('scripts.probes').probes.{call}"
            cells.append(new_code_cell(source, metadata={"tags": ["probe"]}))
    notebook.cells = cells


def remove(notebook: NotebookNode) -> list[str]:
    """Take the probes out again, and return what they printed."""
    probes = [cell for cell in notebook.cells if is_tagged(cell, "probe")]
    notebook.cells = [cell for cell in notebook.cells if not is_tagged(cell, "probe")]
    for count, cell in enumerate((c for c in notebook.cells if c.cell_type == "code"), 1):
        for part in (cell, *(o for o in cell.outputs if o.output_type == "execute_result")):
            part.execution_count = count
    printed = (o.text for cell in probes for o in cell.outputs if o.get("name") == "stdout")
    return "".join(printed).splitlines()


def exercise(names: dict[str, Any], check: str, untouched: str, wrong: str) -> None:
    for label, answer in {"solution": "", "untouched cell": untouched, "mistake": wrong}.items():
        own = dict(names)
        exec(answer, own)
        if eval(check, own).passed != (label == "solution"):
            print(f"This check is wrong about the {label}: {check!r:.150}")


def prose(names: dict[str, Any], text: str) -> None:
    for held in HELD.finditer(text):
        value, said = evaluate(held["code"], names), held["number"] or held["words"]
        found = written_like(value, held["number"]) if said else bool(value)
        if found != (said or True):
            print(f"The prose has {said or 'a condition'}, but {held['code']} gives {found}")


def written_like(value: Any, number: str | None) -> str:
    if number is None:
        return value if isinstance(value, str) else ", ".join(value)
    decimals = len(number.rstrip("%").partition(".")[2])
    text = format(value, f"z,.{decimals}{'%' if number.endswith('%') else 'f'}")
    return text.replace("-", "−")


def evaluate(code: str, names: dict[str, Any]) -> Any:
    """With the notebook's own names, and a few for its tables and the recorded verdicts."""
    helpers = {
        "at": at,
        "verdict_on_wiki": lambda *claim: SHOWN[on_wiki(*claim)["verdict"]][2:],
        "value_on_wiki": lambda *claim: float(on_wiki(*claim)["ours"].split()[0]),
    }
    return eval(code, names | helpers)


def at(table: pd.DataFrame, column: str, **where: Any) -> float:
    return table[column][(table[list(where)] == pd.Series(where)).all(axis=1)].mean()


def on_wiki(claim: str, setting: str | None = None) -> pd.Series:
    """The recorded row of a claim such as `versley/ppmi`, or of another setting tried for it."""
    rows = (
        recorded("other-settings").query("setting == @setting") if setting else recorded("claims")
    )
    return rows.set_index(rows["of"] + "/" + rows["id"]).loc[claim]
