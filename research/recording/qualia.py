"""Notebook 10: Katrenko & Adriaans's qualia structures."""

import pandas as pd

import wslab as ws
from recording.tables import as_table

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


def counted(corpus: ws.Corpus, cap: int | None) -> pd.DataFrame:
    recipe = ws.load_recipe("katrenko").vary(context=ws.Patterns("katrenko", cap=cap))
    return as_table(recipe.build(corpus, ws.load_task("nouns").words))


def tables(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    found = {f"counts/qualia-{cap or 'all'}": counted(corpus, cap) for cap in (1, 5, 50, None)}
    cells = found["counts/qualia-50"].query("word != '*' and feature != '*'")
    cells = cells.assign(feature=cells["relation"] + ":" + cells["feature"])
    rows = [scored(corpus, system, ways) for system in SYSTEMS for ways in (2, 3, 6)]
    rows += [scored(corpus.subset(share), "formal", 6) for share in SHARES]
    return found | {
        "qualia-counts": cells[["word", "feature", "count"]].sort_values(["word", "feature"]),
        "qualia-scores": pd.DataFrame(rows),
    }
