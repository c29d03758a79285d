"""Record notebook 09's relations on the corpus `wiki-82m`: see data/recorded/README.md."""

import argparse
from pathlib import Path

import pandas as pd

import wslab as ws
from wslab.models.model import Model
from wslab.replication import published

FOLDER = Path(__file__).resolve().parents[1] / "data" / "recorded"
WAYS = {"nouns": 6, "verbs": 9}
DEEP = {"nouns": ["cc:or⁻¹", "and other", "such as"], "verbs": ["cc:and", "cc:or", "then⁻¹"]}
CAP = 30
READINGS = [f"{first} + jjn⁻¹ + and other" for first in ("nv", "vn⁻¹", "nv⁻¹")]
BEST = [("nouns", ways, names) for ways in (6, 7) for names in READINGS]
BEST += [("verbs", 9, "cc:and + then⁻¹")]
SHARES = [1 / 16, 1 / 8, 1 / 4, 1 / 2]


def system(task: str, name: str) -> Model:
    if " + " in name:
        return ws.Joined(*(relation(task, part) for part in name.split(" + ")), method="rb")
    return relation(task, name)


def relation(task: str, name: str) -> ws.Recipe:
    deep = name in DEEP[task]
    patterns = ws.Patterns(
        f"versley-{task}", relations=[name], cap=CAP if deep else None, sampled=not deep
    )
    return ws.Recipe(context=patterns, unit="lemma", weighting="ppmi", method="rb")


def features(corpus: ws.Corpus, task: str, name: str) -> pd.Series:
    words = ws.load_task(task).words
    space = system(task, name).build(corpus, words)
    return pd.Series({word: (space.select([word]).matrix > 0).sum() for word in words})


def scored(corpus: ws.Corpus, task: str, ways: int, name: str) -> dict[str, object]:
    covered = features(corpus, task, name) > 0
    row = {"fingerprint": corpus.fingerprint, "tokens": corpus.size, "task": task, "system": name}
    row |= {"ways": ways, "coverage": covered.mean()}
    if covered.sum() < ways:
        return row
    return row | system(task, name).score(corpus, task, ways=ways).summary


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="the folder with the two Wikipedia samples")
    parser.add_argument("--to", type=Path, default=FOLDER)
    arguments = parser.parse_args()
    corpus = ws.load_corpus(arguments.corpus)

    printed = published("versley", table=["Table 1", "Table 2"])
    relations = list(dict.fromkeys(zip(printed["task"], printed["system"], strict=True)))
    found = pd.concat(
        {key: features(corpus, *key) for key in relations}, names=["task", "relation", "word"]
    )
    arguments.to.mkdir(parents=True, exist_ok=True)
    found.rename("features").to_csv(arguments.to / "relations-features.csv")

    rows = [scored(corpus, task, WAYS[task], name) for task, name in relations]
    rows += [scored(corpus, *best) for best in BEST]
    for part in map(corpus.subset, SHARES):
        rows += [scored(part, "nouns", 6, name) for name in DEEP["nouns"]]
    pd.DataFrame(rows).round(4).to_csv(arguments.to / "relations-scores.csv", index=False)


if __name__ == "__main__":
    main()
