"""Time every value of every slider and dropdown in the notebooks, until the widget is redrawn.

    wslab prepare
    python benchmarks/widgets.py [NOTEBOOK ...]

Each control is moved by itself, from the widget's first setting. The times are the kernel's; for
what JupyterLab adds to them, see on_screen.py.
"""

import json
import sys
from pathlib import Path

import nbformat
import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from scripts.execute_notebooks import execute
from wslab.cli.classroom import notebooks

CELL = """
import json, time
from wslab.ui import testing
moves = []
for live in testing.open_widgets():
    name, start = getattr(getattr(live, "function", None), "__name__", "explorer"), time.time()
    for move in testing.each_setting(live):
        moves.append((name, *move, time.time() - start))
        start = time.time()
print(json.dumps(moves))
"""
SLOW = 3  # seconds


def moves_in(path: Path) -> pd.DataFrame:
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(CELL))
    execute(notebook)
    text = "".join(o.text for o in notebook.cells[-1].outputs if o.get("name") == "stdout")
    return pd.DataFrame(json.loads(text), columns=["widget", "control", "value", "seconds"])


def summary(seconds: pd.Series) -> str:
    return f"{len(seconds)} moves, median {seconds.median():.2f} s, slowest {seconds.max():.2f} s"


def main(names: list[str]) -> None:
    tables = []
    for path in notebooks(names):
        tables.append(moves := moves_in(path))
        for widget, own in moves.groupby("widget", sort=False):
            print(f"{path.name[:2]} {widget}: {summary(own['seconds'])}", flush=True)
            for move in own[own["seconds"] > SLOW].itertuples():
                print(f"     {move.control} {move.value}: {move.seconds:.1f} s", flush=True)
    print(f"In all: {summary(pd.concat(tables)['seconds'])}")


if __name__ == "__main__":
    main(sys.argv[1:])
