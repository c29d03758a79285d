"""Record notebook 11's results on the corpus `wiki-82m`: see data/recorded/README.md.

The method is written in the notebook, so this runs its cells that are tagged `recorded`.
"""

import argparse
from pathlib import Path

import nbformat
from execute_notebooks import NOTEBOOKS, ROOT, execute

import wslab as ws

SAVE = """
setting = {"fingerprint": corpus.fingerprint, "tokens": corpus.size, "gold": GOLD}
by_class = {name: {"value": e.value, "low": e.low, "high": e.high} for name, e in recall.items()}
tables = {
    "coverage": extracted.rename_axis("word").sort_index(),
    "recall": pd.DataFrame(by_class).T.rename_axis("class").assign(**setting),
    "scores": workshop.rename_axis("system").assign(**setting),
}
for name, table in tables.items():
    table.round(4).to_csv(f"{folder}/properties-{name}.csv")
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, help="the folder with the two Wikipedia samples")
    parser.add_argument("--to", type=Path, default=ROOT / "data" / "recorded")
    arguments = parser.parse_args()
    if not ws.at_hand("mcrae"):
        parser.error("the recorded scores are against McRae's norms: run `wslab fetch mcrae`")

    notebook = nbformat.read(NOTEBOOKS / "11_feature_norms.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if "recorded" in cell.metadata.get("tags", [])]
    arguments.to.mkdir(parents=True, exist_ok=True)
    save = nbformat.v4.new_code_cell(f"folder = {str(arguments.to.resolve())!r}{SAVE}")
    notebook.cells = [*cells, save]
    execute(notebook, WSLAB_CORPUS=str(arguments.corpus.resolve()))


if __name__ == "__main__":
    main()
