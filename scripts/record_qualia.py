"""Record notebook 10's systems on the corpus `wiki-82m`: see data/recorded/README.md."""

import argparse
from pathlib import Path

import pandas as pd

import wslab as ws

FOLDER = Path(__file__).resolve().parents[1] / "data" / "recorded"
SYSTEMS = {
    "formal": "katrenko",
    "formal without singletons": "katrenko-no-singletons",
    **{f"formal + {role}": f"katrenko-{role}" for role in ("telic", "constitutive", "agentive")},
}
SHARES = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2]


def scored(corpus: ws.Corpus, system: str, ways: int) -> dict[str, object]:
    result = ws.load_recipe(SYSTEMS[system]).score(corpus, "nouns", ways=ways)
    setting = {"fingerprint": corpus.fingerprint, "tokens": corpus.size, "system": system}
    return setting | {"ways": ways, **result.summary, "chance": result.chance()["purity"]}


def counted(corpus: ws.Corpus) -> pd.DataFrame:
    recipe = ws.load_recipe("katrenko").vary(context=ws.Patterns("katrenko", cap=50))
    counts = recipe.build(corpus, ws.load_task("nouns").words)
    cells = counts.matrix.tocoo()
    table = {"word": counts.rows[cells.row], "feature": counts.columns[cells.col]}
    return pd.DataFrame(table | {"count": cells.data}).sort_values(["word", "feature"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="the folder with the two Wikipedia samples")
    parser.add_argument("--to", type=Path, default=FOLDER)
    arguments = parser.parse_args()
    corpus = ws.load_corpus(arguments.corpus)

    arguments.to.mkdir(parents=True, exist_ok=True)
    counted(corpus).to_csv(arguments.to / "qualia-counts.csv", index=False)
    rows = [scored(corpus, system, ways) for system in SYSTEMS for ways in (2, 3, 6)]
    rows += [scored(corpus.subset(share), "formal", 6) for share in SHARES]
    pd.DataFrame(rows).round(4).to_csv(arguments.to / "qualia-scores.csv", index=False)


if __name__ == "__main__":
    main()
