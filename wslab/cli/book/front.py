"""The book's front page: the explorer's map and a box of neighbours, computed ahead of time."""

import json
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.neighbors import NearestNeighbors

from wslab._base.arrays import digest
from wslab._base.cache import on_disk
from wslab._base.errors import WslabError
from wslab._base.parallel import progress
from wslab._base.version import __version__
from wslab.corpus.corpus import Corpus
from wslab.corpus.loading import load_corpus
from wslab.recipe import Recipe
from wslab.scoring.datasets.catalogue import load_task
from wslab.spaces.loading import BUNDLED, load_vectors
from wslab.spaces.space import Space
from wslab.ui.widgets import live_map
from wslab.ui.widgets.scores import headline

# The page has every combination of these. Each list holds the explorer's default.
GRID: dict[str, list[Any]] = {
    "task": ["nouns", "verbs"],
    "window": [1, 2, 3, 5, 10],
    "dims": [30, 300, 3_000, 50_000],
    "weighting": ["frequency", "log", "ppmi"],
    "metric": ["cosine", "euclidean"],
}
NEIGHBOURS, SHARDS = 10, 64


def write(static: Path) -> str:
    """Write the page's script, style and data into `static`, and return its HTML."""
    corpus, space = load_corpus(), load_vectors(BUNDLED)
    tasks = [load_task(task).fingerprint for task in GRID["task"]]
    files = _scripts((corpus.fingerprint, tasks, Recipe(), GRID), _maps(corpus), corpus.store)
    files |= _scripts((digest(space.matrix), NEIGHBOURS, SHARDS), _neighbours(space))
    site = {
        "grid": GRID,
        "first": {name: Recipe().settings().get(name, steps[0]) for name, steps in GRID.items()},
        "shards": SHARDS,
        "facts": {"corpus": corpus.name, "tokens": corpus.size, "words": len(space.rows)},
    }
    here, widget = Path(__file__), Path(live_map.__file__).with_name("map")
    # A page that is opened from a file cannot import a module, so the map becomes a plain script.
    module, own = (path.with_suffix(".js").read_text("utf-8") for path in (widget, here))
    plain = module.replace("export default", "void").replace("export function", "function")
    files["front.js"] = (
        f'"use strict";\n{{\n{plain}\n{own}\nstart({json.dumps(site)});\n}}\n'.encode()
    )
    files["front.css"] = b"".join(path.with_suffix(".css").read_bytes() for path in (widget, here))
    static.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (static / name).write_bytes(content)
    return here.with_suffix(".html").read_text("utf-8")


def _scripts(
    key: tuple[Any, ...], values: Iterator[tuple[str, Any]], store: Any = None
) -> dict[str, bytes]:
    """Each value as a script that hands it to the page. Cached, so `values` may stay unread."""

    def compute() -> dict[str, Any]:
        return {
            f"{name}.js": np.array(f"document.currentScript.give({json.dumps(value)})", bytes)
            for name, value in values
        }

    saved = on_disk("front", repr((__version__, *key)), compute, store)
    return {name: script.item() for name, script in saved.items()}


def _maps(corpus: Corpus) -> Iterator[tuple[str, Any]]:
    """What the explorer shows at each setting, less the corpus lines, since a site is public."""
    for values in progress(list(product(*GRID.values())), doing="Drawing the front page"):
        setting = dict(zip(GRID, values, strict=True))
        task = setting.pop("task")
        recipe = Recipe().vary(**setting)
        try:
            result = recipe.score(corpus, task)
            drawn: Any = live_map.map_of(result)
            words = [each["word"] for each in drawn["words"]]
            shown = {
                "map": drawn,
                "score": headline(result),
                "chance": f"{result.chance()[result.measure]:.2f}",
                "why": {word: live_map.explanation(result, [word], quote=False) for word in words},
                "code": f"{recipe!r}.score(ws.load_corpus(), {task!r})",
            }
        except WslabError as error:
            shown = {"problem": str(error)}
        yield "-".join(map(str, values)), shown


def _neighbours(space: Space) -> Iterator[tuple[str, Any]]:
    """Each word's neighbours, in the shard that the sum of its characters' numbers names."""
    # `Space.neighbours` is too slow for every word. The rows have length 1, so the nearest
    # in a straight line are the nearest by cosine, and that distance is half the line's square.
    index = NearestNeighbors(n_neighbors=2 * NEIGHBOURS, algorithm="brute").fit(space.matrix)
    shards: list[list[Any]] = [[] for _ in range(SHARDS)]
    for rows in progress(np.array_split(space.matrix, SHARDS), doing="Finding neighbours"):
        for lines, nearest in zip(*index.kneighbors(rows), strict=True):
            distances = (lines**2 / 2).round(12)
            kept = np.lexsort((nearest, distances))[: NEIGHBOURS + 1]  # a tie goes to the first row
            word, *others = space.rows[nearest[kept]]
            found = word, others, distances[kept[1:]].round(2).tolist()
            shards[sum(map(ord, word)) % SHARDS].append(found)
    yield from ((f"neighbours-{n}", shard) for n, shard in enumerate(shards))
