"""Notebook 09: Versley's relations."""

import pandas as pd

import wslab as ws
from recording.tables import as_table
from wslab.replication import published

WAYS = {"nouns": 6, "verbs": 9}
RARE = ["cc:or⁻¹", "and other", "such as"]
READINGS = [f"{first} + jjn⁻¹ + and other" for first in ("nv", "vn⁻¹", "nv⁻¹")]
BEST = [("nouns", ways, names) for ways in (6, 7) for names in READINGS]
BEST += [("verbs", 9, "cc:and + then⁻¹")]
SHARES = [1 / 16, 1 / 8, 1 / 4, 1 / 2]


def system(task: str, name: str) -> ws.Model:
    if " + " in name:
        return ws.Joined(*(system(task, part) for part in name.split(" + ")), method="rb")
    patterns = ws.Patterns(f"versley-{task}", relations=[name])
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


def tables(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    for task in WAYS:  # one search for all the patterns is much the quickest
        ws.Patterns(f"versley-{task}").matches(corpus, ws.load_task(task).words, lines=False)
    printed = published("versley", table=["Table 1", "Table 2"])
    reach, rows, counts = {}, [], {task: [] for task in WAYS}
    for task, name in dict.fromkeys(zip(printed["task"], printed["system"], strict=True)):
        reach[task, name] = features(corpus, task, name)
        rows.append(scored(corpus, task, WAYS[task], name))
        raw = system(task, name).vary(weighting="frequency")
        counts[task].append(as_table(raw.build(corpus, ws.load_task(task).words), name))
    rows += [scored(corpus, *best) for best in BEST]
    rows += [scored(corpus.subset(share), "nouns", 6, name) for share in SHARES for name in RARE]
    by_word = pd.concat(reach, names=["task", "relation", "word"]).reset_index(name="features")
    return {
        "relations-features": by_word,
        "relations-scores": pd.DataFrame(rows),
        **{f"counts/relations-{task}": pd.concat(parts) for task, parts in counts.items()},
    }
