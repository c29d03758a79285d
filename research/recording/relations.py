"""Notebook 09: Versley's relations, and his SVD of a window."""

from collections.abc import Iterator
from itertools import product

import pandas as pd
from claims import versley

import wslab as ws
from recording.tables import as_table
from wslab.replication import published

WINDOWS, WEIGHTINGS, CONTEXTS = [1, 2, 4], ["log", "ppmi"], 8_000
DIMENSIONS = [5, 10, 20, 40, 70, 100, 150, 200]


def relations(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    printed = published("versley", table=["Table 1", "Table 2"], measure="entropy")
    rows, counts = [], {task: [] for task in versley.WAYS}
    for task, name in zip(printed["task"], printed["system"], strict=True):
        versley.search(corpus, task)
        raw = versley.by_pattern(corpus, task, name, "frequency").select(ws.load_task(task).words)
        counts[task].append(as_table(raw, name))
        space = raw.weight("ppmi")
        if space.filled.sum() > versley.WAYS[task]:
            for seed in versley.SEEDS:
                scores = ws.score(space, task, method="rb", seed=seed).summary
                rows.append({"task": task, "system": name, "seed": seed} | scores)
    tables = {f"counts/relations-{task}": pd.concat(parts) for task, parts in counts.items()}
    return tables | {"relations-scores": pd.DataFrame(rows)}


def vectors(corpus: ws.Corpus) -> Iterator[pd.DataFrame]:
    """The singular values, and the 45 verbs' rows of UΣ."""
    for window, weighting in product(WINDOWS, WEIGHTINGS):
        u, sigma = versley.svd(corpus, "verbs", window, CONTEXTS, weighting)
        rows = (u * sigma).loc[ws.load_task("verbs").words].round(3).T.assign(sigma=sigma)
        keys = ["window", "weighting", "dimension"]
        yield rows.assign(window=window, weighting=weighting, dimension=u.columns).set_index(keys)


def ends(corpus: ws.Corpus) -> Iterator[dict[str, object]]:
    """His Table 4: the verbs at both ends of the first dimensions."""
    u, _ = versley.svd(corpus, "verbs", 4, CONTEXTS, "log")
    frequency = u.index.to_series().map(corpus.frequency)
    for name in u.columns[:4]:
        yield {
            "dimension": name,
            "highest": ", ".join(u[name].nlargest(5).index),
            "lowest": ", ".join(u[name].nsmallest(5).index),
            "correlation with frequency": u[name].corr(frequency, method="spearman"),
        }


def curves(corpus: ws.Corpus) -> Iterator[dict[str, object]]:
    """His Figure 1, on the 45 verbs and on the pool."""
    for weighting, n in product(WEIGHTINGS, DIMENSIONS):
        spaces = [versley.after_svd(corpus, power, [weighting], [n]) for power in (0, 1)]
        found = versley.saved("verbs", *spaces)
        saved = found.estimate
        row = {"weighting": weighting, "dimensions": n, "saved on the list": found.listed}
        row |= {"saved": saved.value, "low": saved.low, "high": saved.high}
        for name, result in zip(["whitened", "plain"], found.on, strict=True):
            row[name] = result.summary["entropy"]
        yield row


def decorrelation(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    return {
        "whitening-vectors": pd.concat(vectors(corpus)).reset_index(),
        "whitening-ends": pd.DataFrame(ends(corpus)),
        "whitening-pool": pd.DataFrame(curves(corpus)),
    }


def tables(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    return relations(corpus) | decorrelation(corpus)
