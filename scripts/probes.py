"""Cells that are put into a notebook while it runs, to test its prose and its checks.

See "Add a notebook" in docs/architecture.md. A probe prints what is wrong, and otherwise nothing.
"""

import re
from typing import Any

import pandas as pd
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from wslab.cli.solutions import is_tagged, starter
from wslab.recorded import recorded
from wslab.replication.table import SHOWN
from wslab.ui import checks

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
            sources = cell.source, starter(solution.source), wrong
            call = f"exercise(globals(), *{sources!r}, varied={prose})"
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


def exercise(
    names: dict[str, Any], check: str, untouched: str, wrong: str, varied: bool = True
) -> None:
    """The solution passes, the blank is called blank, the mistake fails, and no constant passes.

    The last is asked only if `varied`, since on a small corpus all cases may come out alike.
    """

    def run(answer: str) -> tuple[checks.Check, Any]:
        own = names | {"check_and_expected": check_and_expected}
        exec(answer, own)
        return eval(check.replace("ui.check(", "check_and_expected(", 1), own)

    solved, expected = run("")
    faults = {
        "fails the solution": not solved.passed,
        "does not say that a blank has no answer": run(untouched)[0].message != checks.UNANSWERED,
        "passes the mistake": run(wrong)[0].passed,
        "expects only one value": varied and len(values(checks.plain(expected))) < 2,
    }
    for fault in filter(faults.get, faults):
        print(f"This check {fault}: {check!r:.150}")


def check_and_expected(answer: Any, expected: Any, *more: Any, **named: Any) -> tuple[Any, Any]:
    return checks.check(answer, expected, *more, **named), expected


def values(plain: Any) -> set[str]:
    """The different single values in what `checks.plain` gives."""
    return set().union(*map(values, plain["parts"])) if isinstance(plain, dict) else {str(plain)}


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
