"""Time what a slider waits for, in this checkout and in another, turn about.

    git worktree add ../released 89165d7
    python benchmarks/against.py ../released [--corpus CORPUS] [--only NAME ...]

Each job runs in a process of its own, after one untimed setting. No timed setting was met before.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

HERE = Path(__file__).resolve().parents[1]
WINDOWS = (1, 2, 5, 10)
WARM_UP = 3


def jobs(ws: Any, corpus: Any) -> dict[str, tuple[Callable[..., Any], tuple[Any, ...]]]:
    """Each job's function, and the settings to time it at."""

    def svd(window: int, **changes: Any) -> float:
        recipe = ws.Recipe().vary(window=window, **{"rank": 300} | changes)
        return recipe.score(corpus, "nouns").summary["purity"]

    def refit(changes: Any) -> float:
        return svd(WARM_UP, **({} if changes == WARM_UP else changes))

    def neighbours(window: int) -> str:
        return " ".join(ws.Recipe().vary(window=window).neighbours(corpus, "dog")["word"])

    def prediction(window: int) -> float:
        result = ws.Recipe().vary(window=window).score(corpus, "association-prediction")
        return result.summary["mean_rank"]

    def count(window: int) -> int:
        return int(ws.count(corpus, ws.Window(window), min_count=5).matrix.sum())

    def setting(window: int) -> float:
        """Twenty new settings, since one is too quick to time."""
        recipes = (ws.Recipe(dims=50_000 + n).vary(window=window) for n in range(20))
        return sum(recipe.score(corpus, "nouns").summary["purity"] for recipe in recipes)

    return {
        "count": (count, WINDOWS),
        "setting": (setting, WINDOWS),
        "svd": (svd, WINDOWS),
        "refit": (refit, ({"rank": 100}, {"power": 0.5}, {"skip": 20})),
        "neighbours": (neighbours, WINDOWS),
        "prediction": (prediction, WINDOWS),
    }


def measure(name: str, source: str) -> list[tuple[Any, float, Any]]:
    start = time.perf_counter()
    import wslab as ws

    imported = time.perf_counter() - start
    corpus = ws.load_corpus(source)
    if name == "import":
        purity = ws.Recipe().score(corpus, "nouns").summary["purity"]
        return [("alone", imported, 0), ("to a first score", time.perf_counter() - start, purity)]
    job, settings = jobs(ws, corpus)[name]
    job(WARM_UP)
    found = []
    for setting in settings:
        start = time.perf_counter()
        value = job(setting)
        found.append((setting, time.perf_counter() - start, value))
    return found


def in_checkout(checkout: Path, cache: Path, name: str, source: str) -> list[list[Any]]:
    shutil.rmtree(cache / "bases", ignore_errors=True)
    variables = {"PYTHONPATH": str(checkout), "WSLAB_CACHE": str(cache), "TQDM_DISABLE": "1"}
    command = [sys.executable, __file__, "--measure", name, source]
    return json.loads(subprocess.check_output(command, env=os.environ | variables))


def main() -> None:
    names = ["import", *jobs(None, None)]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path, help="of the release to compare with")
    parser.add_argument("--corpus", default="english")
    parser.add_argument("--only", nargs="+", default=names, choices=names)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        sides = [(arguments.checkout.resolve(), Path(folder, "a")), (HERE, Path(folder, "b"))]
        for side in sides:
            in_checkout(*side, "import", arguments.corpus)  # encodes the corpus
        for name in arguments.only:
            theirs, ours = (in_checkout(*side, name, arguments.corpus) for side in sides)
            ratios = []
            for (setting, then, old), (_, now, new) in zip(theirs, ours, strict=True):
                ratios.append(then / now)
                result = "the same result" if old == new else f"{old} and {new}"
                print(
                    f"{name} {setting}: {then:.3f} s, now {now:.3f} s, {then / now:.1f}x; {result}"
                )
            print(f"{name}: median {median(ratios):.1f}x\n", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        print(json.dumps(measure(*sys.argv[2:])))
    else:
        main()
