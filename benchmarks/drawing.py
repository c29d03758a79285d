"""Time the explorer's pictures to PNG, with the glyph cache and with plain matplotlib.

python benchmarks/drawing.py CORPUS
"""

import sys
from collections.abc import Callable
from functools import partial
from statistics import median
from unittest.mock import patch

from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from timing import timed

import wslab as ws
from wslab.ui.plots import raster
from wslab.ui.widgets.explorer import pages

WINDOWS = [1, 2, 3, 5, 10]


def milliseconds(draw: Callable[[], Figure], renderer: type) -> float:
    with patch.object(raster, "Stamper", renderer):
        return 1000 * timed(lambda: raster.png(draw()), repeats=5)[0]


def main(source: str) -> None:
    corpus = ws.load_corpus(source)
    results = [ws.Recipe().vary(window=window).score(corpus, "nouns") for window in WINDOWS]
    scores = {"this setting": [result.summary["purity"] for result in results]}
    pictures = {
        view: [partial(pages.picture, result, view) for result in results]
        for view in results[0].task.scorer.views
    }
    pictures["curve"] = [
        partial(pages.curve, scores, "window", WINDOWS, window, "purity", 0.38)
        for window in WINDOWS
    ]
    for name, draws in pictures.items():
        # The two take turns, so that a busy machine slows both.
        times = [[milliseconds(draw, r) for r in (raster.Stamper, RendererAgg)] for draw in draws]
        cached, plain = map(median, zip(*times, strict=True))
        print(f"{name:10} cached {cached:4.0f} ms  plain {plain:4.0f} ms  {plain / cached:.2f}×")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "english")
