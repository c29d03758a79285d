"""Make the results that are recorded on `wiki-82m`: see research/README.md.

Steps that are up to date are skipped, so a run that was stopped goes on where it was.
"""

import argparse
import inspect
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple

import candidates
import measure_intervals
import pandas as pd
import search
from filelock import FileLock
from recording import (
    cells,
    embeddings,
    foretold,
    halves,
    properties,
    qualia,
    relations,
    standings,
    syntax,
)
from recording.inputs import fingerprints
from recording.standings import ENTERED

import wslab as ws
from wslab import shared_task

FOLDER = Path(__file__).resolve().parents[1] / "data" / "recorded"
MADE_FROM = FOLDER / "made-from.csv"
OUTDATED = FOLDER / "outdated.csv"
CORPUS = "wiki-82m"
GOLD = ["almuhareb-poesio", "battig", "mcrae", "men", "msrp", "onestop"]


class Step(NamedTuple):
    run: Callable[[ws.Corpus], object]
    code: str
    is_parsed: bool | None  # whether it runs after the full parse; None if that makes no difference


def write(tables: dict[str, pd.DataFrame]) -> None:
    for name, table in tables.items():
        path = FOLDER / (f"{name}.csv.xz" if name.startswith("counts/") else f"{name}.csv")
        path.parent.mkdir(exist_ok=True)
        table.round(4).to_csv(path, index=False, lineterminator="\n")


def replace_rows(path: Path, rows: pd.DataFrame, key: str) -> None:
    with FileLock(Path(gettempdir(), "wslab-record.lock")):  # steps may run side by side
        old = pd.read_csv(path, dtype=str, keep_default_na=False)
        both = pd.concat([old[~old[key].isin(rows[key])], rows]).sort_values(key, kind="stable")
        both.to_csv(path, index=False, lineterminator="\n")


def tables_of(module: object, more_code: str = "", is_parsed: bool = True) -> Step:
    return Step(
        lambda corpus: write(module.tables(corpus)),
        inspect.getsource(module) + more_code,
        is_parsed,
    )


def intervals(corpus: ws.Corpus) -> None:
    subprocess.run([sys.executable, measure_intervals.__file__, CORPUS], check=True)


def claims(number: str, corpus: ws.Corpus) -> None:
    table = cells.run(number)["_"].table.drop(columns=["recorded", "recorded_ours"])
    (path,) = cells.NOTEBOOKS.glob(f"{number}_*.ipynb")
    replace_rows(FOLDER / "claims.csv", table.assign(notebook=path.stem), "notebook")


def steps() -> dict[str, Step]:
    tests = [tuple(t) for t in shared_task.TESTS.values()]
    parsed = {"05": False, "10": False, "13": False, "08": True, "09": True, "11": True}
    split = inspect.getsource(halves)
    every = {
        "development-2": tables_of(search, inspect.getsource(candidates) + split, False),
        "embeddings": tables_of(embeddings, cells.tagged("16", "recorded"), False),
        "shared-task": tables_of(standings, split + repr([ENTERED, tests]), False),
        "foretold": tables_of(foretold, inspect.getsource(candidates) + split, False),
        "intervals": Step(intervals, inspect.getsource(measure_intervals), None),
        "syntax": tables_of(syntax),
        "relations": tables_of(relations),
        "qualia": tables_of(qualia),
        "properties": tables_of(properties, cells.tagged("11", "recorded")),
        **{
            f"claims-{n}": Step(
                partial(claims, n),
                cells.tagged(n, "evidence"),
                parsed.get(n),
            )
            for n in cells.WITH_CLAIMS
        },
    }
    return dict(sorted(every.items(), key=lambda entry: bool(entry[1].is_parsed)))


def changed(name: str, now: dict[str, str]) -> list[str]:
    """What a step's figures were made from that is different now."""
    then = pd.read_csv(MADE_FROM, dtype=str).query("step == @name")
    then = dict(zip(then["input"], then["fingerprint"], strict=True))
    return sorted(key for key in now.keys() | then.keys() if now.get(key) != then.get(key))


def outdated() -> list[str]:
    """The steps whose figures today's package would not give."""
    return list(pd.read_csv(OUTDATED)["step"])


def main() -> None:
    every = steps()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=every, default=list(every), metavar="STEP")
    parser.add_argument("--again", action="store_true", help="run up-to-date steps too")
    arguments = parser.parse_args()
    if absent := [name for name in GOLD if not ws.at_hand(name)]:
        parser.error(f"the gold sets are needed: run `wslab fetch {' '.join(absent)}`")
    os.environ["WSLAB_CORPUS"] = CORPUS
    os.environ.setdefault("WSLAB_MEMORY", "20GB")  # a quarter is the cache, for all the triples
    corpus = ws.load_corpus(CORPUS)  # once, since what is cached for a corpus goes with it
    for name in arguments.only:
        step, start = every[name], time.perf_counter()
        made_from = fingerprints(step.code)
        if not (arguments.again or name in outdated() or changed(name, made_from)):
            continue
        if step.is_parsed:
            corpus.annotate()
        elif step.is_parsed is False and corpus.annotation.full:
            parser.error(f"{name} is recorded before the full parse: use another WSLAB_CACHE")
        step.run(corpus)
        rows = pd.DataFrame(made_from.items(), columns=["input", "fingerprint"])
        replace_rows(MADE_FROM, rows.assign(step=name), "step")
        still = pd.read_csv(OUTDATED).query("step != @name")
        still.to_csv(OUTDATED, index=False, lineterminator="\n")
        print(f"{name}: {time.perf_counter() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
