"""Notebook 11: Barbu's counts and scores for the 44 nouns. No feature of McRae's is written out."""

from itertools import zip_longest

import pandas as pd
from claims import barbu
from claims.barbu import NOUN_CLASSES, RANKINGS, TAGS, Guesses

import wslab as ws
from recording.tables import as_table

SHARES = [1 / 16, 1 / 8, 1 / 4, 1 / 2, None]
WINDOWS = [1, 2, 4]


def guesses(corpus: ws.Corpus, nouns: list[str]) -> dict[str, Guesses]:
    matches = barbu.extractions(corpus, nouns)
    lists = {name: barbu.by_pattern(matches, name) for name in NOUN_CLASSES}
    return lists | {name: barbu.strongest(barbu.neighbours(corpus, name, nouns)) for name in TAGS}


def in_turn(lists: list[Guesses], nouns: list[str]) -> Guesses:
    """One list for each noun: the best guess of each class, then the second best, and so on."""
    rounds = {noun: zip_longest(*(each.get(noun, []) for each in lists)) for noun in nouns}
    return {noun: [word for words in rounds[noun] for word in words if word] for noun in nouns}


def tables(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    nouns, recall = barbu.his_nouns(), []
    for part in map(corpus.subset, SHARES):
        lists = guesses(part, nouns)
        for name, by_noun in lists.items():
            found = barbu.found(barbu.gold(corpus, name, None), by_noun)
            share = barbu.share(found)
            recall.append((part.size, name, *found.sum(), share.value, share.low, share.high))

    near = {(name, w): barbu.neighbours(corpus, name, nouns, w) for name in TAGS for w in WINDOWS}
    systems = {"patterns alone": [lists[name] for name in NOUN_CLASSES]}
    for measure in RANKINGS:
        associated = [barbu.strongest(near[name, 1], measure) for name in TAGS]
        systems[f"patterns and {measure}"] = systems["patterns alone"] + associated
    results = {name: ws.score(in_turn(each, nouns), "properties") for name, each in systems.items()}
    results["neighbours in a word space"] = ws.Recipe().score(corpus, "properties")
    scores = [
        {"system": name, **result.summary, "low": e.low, "high": e.high}
        for name, result in results.items()
        for e in [result.estimate()]
    ]

    matches = barbu.extractions(corpus, nouns).query("relation != 'loose'")
    extracted = matches.groupby(["relation", "feature", "target"]).size().reset_index(name="count")
    links = barbu.links(corpus)
    return {
        "properties-links": links[links.groupby(["class", "link"])["count"].transform("sum") >= 2],
        "properties-recall": pd.DataFrame(
            recall, columns=["tokens", "class", "found", "features", "recall", "low", "high"]
        ),
        "properties-scores": pd.DataFrame(scores),
        "counts/properties": pd.concat(
            as_table(counts, f"{name}-{w}", own_labels=True) for (name, w), counts in near.items()
        ),
        "counts/properties-patterns": extracted.rename(columns={"target": "word"}),
    }
