"""Notebook 12: every system on every test, and the leads of `best-2`."""

import pandas as pd

import wslab as ws
from recording.halves import POOLS, halves
from wslab import shared_task
from wslab.scoring.result import Result

ENTERED = [*shared_task.SYSTEMS, "unsupervised-association"]
TUNED = ["best-2", "word2vec-tuned"]  # on the development halves
RIVALS = ["best", "word2vec"]
WAYS = {"nouns": 6, "verbs": 9}


def untouched(model: ws.Model, corpus: ws.Corpus, name: str) -> Result:
    """Every model gets the clustering method that it had in the searches."""
    half = halves(ws.load_task(POOLS[name]).table)[1]
    return model.score(corpus, half, ways=WAYS[name], method="direct")


def leads(corpus: ws.Corpus) -> pd.DataFrame:
    rows = []
    for test in ["nouns", "verbs", "wordsim353", "simlex999"]:
        results = {}
        for system in TUNED + RIVALS:
            model = ws.load_recipe(system)
            result = untouched(model, corpus, test) if test in POOLS else model.score(corpus, test)
            results[system] = result
            own, lead = result.estimate(), ws.compare(results["best-2"], result)
            rows.append(
                [test, system, own.value, own.low, own.high, lead.value, lead.low, lead.high]
            )
    columns = ["test", "system", "value", "low", "high", "lead", "lead_low", "lead_high"]
    return pd.DataFrame(rows, columns=columns)


def tables(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    return {
        "shared-task": shared_task.results(corpus, ENTERED).assign(corpus="wiki-82m"),
        "shared-task-2": shared_task.results(corpus, TUNED),
        "leads": leads(corpus),
    }
