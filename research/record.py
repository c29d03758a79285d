"""Make the results that are recorded on `wiki-82m`: see research/README.md.

Steps that are up to date are skipped, so a run that was stopped goes on where it was.
"""

import argparse
import os
import time
from importlib import import_module

import pandas as pd
from check_claims import PAPERS, check, line, script_of
from recording.inputs import RESEARCH, code_of, fingerprints

import wslab as ws

FOLDER = RESEARCH.parent / "data" / "recorded"
CORPUS = "wiki-82m"
GOLD = ["almuhareb-poesio", "battig", "mcrae", "men", "msrp", "onestop"]
KEPT = ["of", "id", "setting", "ours", "method", "listed", "verdict", "problem"]


def steps() -> dict[str, str]:
    """Each step's module: a paper's script, or one of recording/ that has `tables(corpus)`."""
    paths = sorted((RESEARCH / "recording").glob("*.py"))
    makers = [path.stem for path in paths if "\ndef tables(" in path.read_text("utf-8")]
    return {name: f"recording.{name}" for name in makers} | {p: script_of(p) for p in PAPERS}


def made_from(step: str) -> dict[str, str]:
    return fingerprints(code_of(steps()[step]), step if step in PAPERS else None)


def changed(step: str) -> list[str]:
    """What a step's figures were made from that is different now."""
    path, now = FOLDER / "made-from" / f"{step}.csv", made_from(step)
    then = dict(pd.read_csv(path, dtype=str).to_numpy()) if path.exists() else {}
    return sorted(key for key in now.keys() | then.keys() if now.get(key) != then.get(key))


def verdicts(paper: str, corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    rows = []
    for row in check(paper, corpus):
        print(line(row), flush=True)
        rows.append(row)
    table = pd.DataFrame(rows)[KEPT]
    return {
        f"claims/{paper}": table.query("setting == ''").drop(columns="setting"),
        f"other-settings/{paper}": table.query("setting != ''"),
    }


def write(tables: dict[str, pd.DataFrame]) -> None:
    for name, table in tables.items():
        path = FOLDER / (f"{name}.csv.xz" if name.startswith("counts/") else f"{name}.csv")
        path.parent.mkdir(exist_ok=True)
        if table.empty:
            path.unlink(missing_ok=True)
        else:
            table.round(4).to_csv(path, index=False, lineterminator="\n")


def main() -> None:
    every = steps()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=every, default=list(every), metavar="STEP")
    parser.add_argument("--again", action="store_true", help="run up-to-date steps too")
    arguments = parser.parse_args()
    if absent := [name for name in GOLD if not ws.at_hand(name)]:
        parser.error(f"the gold sets are needed: run `wslab fetch {' '.join(absent)}`")
    os.environ.setdefault("WSLAB_MEMORY", "20GB")  # a quarter is the cache, for all the triples
    corpus = ws.load_corpus(CORPUS)  # once, since what is cached for a corpus goes with it
    corpus.annotate()  # every step gets the same parses and lemmas
    for step in arguments.only:
        if arguments.again or changed(step):
            start, inputs = time.perf_counter(), made_from(step)
            module = import_module(every[step])
            write(verdicts(step, corpus) if step in PAPERS else module.tables(corpus))
            table = pd.DataFrame(inputs.items(), columns=["input", "fingerprint"])
            write({f"made-from/{step}": table})
            print(f"{step}: {time.perf_counter() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
