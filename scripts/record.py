"""Make every result that is recorded on `wiki-82m` again: see data/recorded/README.md."""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from write_reference import claims_in

import wslab as ws
from wslab import shared_task

SCRIPTS = Path(__file__).resolve().parent
FOLDER = SCRIPTS.parent / "data" / "recorded"
WITH_CLAIMS = [f"{number:02}" for number in (*range(2, 12), 13)]


def run(script: str, *arguments: object) -> None:
    subprocess.run([sys.executable, SCRIPTS / f"{script}.py", *map(str, arguments)], check=True)


def standings(corpus: str) -> None:
    table = shared_task.results(ws.load_corpus(corpus)).assign(corpus="wiki-82m")
    table.round(4).to_csv(FOLDER / "shared-task.csv", index=False)


def claims(corpus: str) -> None:
    with TemporaryDirectory() as folder:
        run("execute_notebooks", *WITH_CLAIMS, "--corpus", corpus, "--to", folder)
        found: pd.DataFrame = claims_in(Path(folder))
    found.to_csv(FOLDER / "claims.csv", index=False)
    run("write_reference")


STEPS = {
    "qualia": lambda corpus: run("record_qualia", corpus),
    "relations": lambda corpus: run("record_relations", corpus),
    "properties": lambda corpus: run("record_properties", corpus),
    "development": lambda corpus: run("choose_best", corpus),
    "ranker": lambda corpus: run("choose_ranker", corpus),
    "shared-task": standings,
    "claims": claims,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="the folder with the two Wikipedia samples")
    parser.add_argument("--only", nargs="+", choices=STEPS, default=list(STEPS))
    arguments = parser.parse_args()
    for step in arguments.only:
        print(f"Recording: {step}", flush=True)
        STEPS[step](arguments.corpus)


if __name__ == "__main__":
    main()
