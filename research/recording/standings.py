"""Notebook 12: the systems on the workshop's tests, and the leads of our newest over its rivals."""

import pandas as pd

import wslab as ws
from recording.halves import POOLS, WAYS, halves
from recording.infomap import Infomap
from wslab import shared_task
from wslab.scoring.result import Result

CLUSTERINGS = [name for name, test in shared_task.TESTS.items() if test.ways]
# Each system's tests. The slow systems take only those that they were made for.
ENTERED = {
    name: CLUSTERINGS if ws.load_recipe(name).reads_parses else list(shared_task.TESTS)
    for name in shared_task.SYSTEMS
    if not name.startswith(("word2vec", "best"))
} | {
    "best-2": [*CLUSTERINGS, "WordSim", "SimLex"],
    "best-parsed": CLUSTERINGS,
    "unsupervised-association": ["rank"],
    "best-association": ["rank"],
}
RIVALS = ["best-2", "van-de-cruys-syntax"]


def untouched(system: str, corpus: ws.Corpus, name: str) -> Result:
    """Every model gets the clustering method that it had in the searches."""
    half = halves(ws.load_task(POOLS[name]).table)[1]
    return ws.load_recipe(system).score(corpus, half, ways=WAYS[name], method="direct")


def leads(corpus: ws.Corpus) -> pd.DataFrame:
    rows = []
    for test in POOLS:
        results = {system: untouched(system, corpus, test) for system in ["best-parsed", *RIVALS]}
        for system, result in results.items():
            own, lead = result.estimate(), ws.compare(results["best-parsed"], result)
            rows.append(
                [test, system, own.value, own.low, own.high, lead.value, lead.low, lead.high]
            )
    columns = ["test", "system", "value", "low", "high", "lead", "lead_low", "lead_high"]
    return pd.DataFrame(rows, columns=columns)


def row_of(system: str, corpus: ws.Corpus) -> pd.DataFrame:
    if system != "wandmacher":
        return shared_task.results(corpus, [system], ENTERED[system])
    # The named recipe has PPMI in place of the weighting of the paper's toolkit.
    printed = [shared_task.printed_figure(system, test) for test in shared_task.TESTS.values()]
    return shared_task.results(corpus, {system: Infomap()}).assign(published=printed)


def tables(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    pooled, standings = leads(corpus), pd.concat(row_of(system, corpus) for system in ENTERED)
    return {"shared-task": standings.assign(corpus=corpus.name), "leads": pooled}
