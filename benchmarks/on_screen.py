"""Time the explorer in JupyterLab, from releasing the window slider to the map's first move.

    python benchmarks/on_screen.py [CORPUS]

Every timed setting is new: it is counted, weighted, clustered, scored and drawn.
"""

import argparse
import sys
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.browser import chromium, open_notebook
from wslab.metrics import METRICS
from wslab.ui.widgets.controls import STEPS

WINDOWS = (1, 3, 5, 10)
# The curve scores every window ahead of the slider, so here it is turned off. The counts are
# forgotten after each picture, so that no timed setting finds them ready.
CELLS = [
    "import wslab as ws\nfrom wslab._base.cache import in_memory\n"
    "explorer = ws.explore(ws.load_corpus(), 'nouns')\n"
    "explorer.controls['along'].choose(None)\n"
    "explorer.headline.observe(lambda _: in_memory.clear('counts'), 'value')\n"
    "explorer",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", nargs="?", default="english", help="a name, file or folder")
    parser.add_argument("--metrics", nargs="+", default=list(METRICS), choices=list(METRICS))
    arguments = parser.parse_args()
    if chromium() is None:
        parser.error("install Chromium and the Python package playwright first")
    corpus = arguments.corpus
    if Path(corpus).exists():
        corpus = str(Path(corpus).resolve())
    steps, everything = STEPS["window"], []
    with open_notebook(CELLS, {"WSLAB_CORPUS": corpus}) as lab:
        lab.run_all()
        (explorer,) = lab.widgets()
        for metric in arguments.metrics:
            lab.control(explorer, "metric").locator("select").select_option(metric)
            lab.settle()
            times = []
            for window in WINDOWS:
                times.append(lab.drag(explorer, "window", steps.index(window) / (len(steps) - 1)))
                lab.settle()
            # Or the next metric would draw the last window before it is timed.
            lab.drag(explorer, "window", steps.index(2) / (len(steps) - 1))
            everything += times
            cells = [f"±{w}: {1000 * t:4.0f} ms" for w, t in zip(WINDOWS, times, strict=True)]
            print(f"{metric:14}", *cells, sep="  ", flush=True)
    print(f"median {1000 * median(everything):.0f} ms, slowest {1000 * max(everything):.0f} ms")


if __name__ == "__main__":
    main()
