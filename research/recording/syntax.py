"""Notebook 08: Van de Cruys's dependency triples."""

import pandas as pd

import wslab as ws
from recording.tables import as_table

SYSTEMS = {"bag of words": "van-de-cruys-bag-of-words", "syntax": "van-de-cruys-syntax"}
CUES = ["music", "onion", "lion", "knife", "ship", "truth"]


def tables(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    counted = ws.load_recipe(SYSTEMS["syntax"]).vary(weighting="frequency")
    found = {
        f"counts/syntax-{task}": as_table(counted.build(corpus, ws.load_task(task).words))
        for task in ("nouns", "verbs", "concreteness")
    }
    tagged = corpus.by("lemma/tag").vocabulary.index
    nouns = [word.removesuffix("/NOUN") for word in tagged[tagged.str.endswith("/NOUN")][:5_000]]
    rows = []
    for system, name in SYSTEMS.items():
        space = ws.load_recipe(name).build(corpus, list(dict.fromkeys(CUES + nouns)))
        rows += [
            (cue, system, rank, neighbour)
            for cue in CUES
            for rank, neighbour in enumerate(space.neighbours(cue, 10)["word"], 1)
        ]
    columns = ["word", "system", "rank", "neighbour"]
    return found | {"syntax-neighbours": pd.DataFrame(rows, columns=columns)}
