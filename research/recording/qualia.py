"""Notebook 10: Katrenko & Adriaans's qualia structures."""

import pandas as pd

import wslab as ws
from recording.tables import as_table

SHARES = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2]
SEEDS = 12


def scored(corpus: ws.Corpus) -> dict[str, float]:
    """The formal role's six-way scores, as means over the clustering's seeds."""
    task = ws.load_task("nouns")
    space = ws.load_recipe("katrenko").build(corpus, task.words)
    scores = pd.DataFrame([ws.score(space, task, seed=seed).summary for seed in range(SEEDS)])
    return {"tokens": corpus.size, **scores[["coverage", "purity"]].mean()}


def counted(corpus: ws.Corpus, cap: int | None) -> pd.DataFrame:
    recipe = ws.load_recipe("katrenko").vary(context=ws.Patterns("katrenko", cap=cap))
    return as_table(recipe.build(corpus, ws.load_task("nouns").words))


def tables(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    found = {f"counts/qualia-{cap or 'all'}": counted(corpus, cap) for cap in (1, 5, 50, None)}
    parts = [*map(corpus.subset, SHARES), corpus]
    return found | {"qualia-scores": pd.DataFrame(map(scored, parts))}
