"""Notebook 11: Barbu's properties. The method is in the cells that are tagged `recorded`."""

import pandas as pd

import wslab as ws
from recording import cells
from recording.tables import as_table

SHARES = [1 / 16, 1 / 8, 1 / 4, 1 / 2, None]


def tables(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    own = cells.run("11", "recorded")
    setting = {"fingerprint": corpus.fingerprint, "tokens": corpus.size, "gold": own["GOLD"]}
    recall = [(name, e.value, e.low, e.high) for name, e in own["recall"].items()]
    gold, growth = own["gold"], []
    for part in map(corpus.subset, SHARES):
        matches = own["patterns"].matches(part, own["nouns"], lines=False)
        lists = {name: own["ranked"](matches, name) for name in own["BY_PATTERN"]}
        found = own["recalled"](lists, gold).groupby(gold["class"]).agg(["sum", "size"])
        growth += [(part.size, name, len(lists[name]), *found.loc[name]) for name in lists]
    extracted = own["found"].groupby(["relation", "feature", "target"]).size()
    extracted = extracted.reset_index(name="count").rename(columns={"target": "word"})
    near = []
    for name, tag in own["TAGS"].items():
        counts = own["counts"][name]
        kept = counts.columns.str.endswith(f"/{tag}")
        totals = counts.marginals._replace(columns=counts.marginals.columns[kept])
        tagged = ws.Space(
            counts.matrix[:, kept], counts.rows, counts.columns[kept], marginals=totals
        )
        near.append(as_table(tagged, name, own_labels=True))
    return {
        "properties-coverage": own["extracted"].rename_axis("word").sort_index().reset_index(),
        "properties-recall": pd.DataFrame(recall, columns=["class", "value", "low", "high"]).assign(
            **setting
        ),
        "properties-scores": own["workshop"].rename_axis("system").reset_index().assign(**setting),
        "properties-growth": pd.DataFrame(
            growth, columns=["tokens", "class", "nouns", "found", "gold"]
        ),
        "counts/properties": pd.concat(near),
        "counts/properties-patterns": extracted,
    }
