"""Run a notebook in JupyterLab under headless Chromium, and save a screenshot of each widget.

python scripts/screenshot_widgets.py notebooks/00_start_here.ipynb FOLDER
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.browser import chromium, open_notebook


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("notebook", type=Path, help="it is run as a copy, and left unchanged")
    parser.add_argument("folder", type=Path, help="where the screenshots go")
    parser.add_argument("--width", type=int, default=1400, help="of the browser, in pixels")
    arguments = parser.parse_args()
    if not arguments.notebook.is_file():
        parser.error(f"there is no notebook {arguments.notebook}")
    if chromium() is None:
        parser.error("install Chromium and the Python package playwright first")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with open_notebook(arguments.notebook, width=arguments.width) as lab:
        lab.run_all()
        for number, widget in enumerate(lab.widgets(), 1):
            path = arguments.folder / f"{arguments.notebook.stem}-{number}.png"
            widget.screenshot(path=path)
            print(path)


if __name__ == "__main__":
    main()
