"""Notebook 08: Van de Cruys's two kinds of context, and a window as their control."""

import pandas as pd

import wslab as ws
from recording.tables import as_table

SYSTEMS = {"bag of words": "van-de-cruys-bag-of-words", "syntax": "van-de-cruys-syntax"}
CUES = ["music", "onion", "lion", "knife", "ship", "truth"]


def counted(corpus: ws.Corpus, recipe: ws.Recipe, task: str) -> ws.Space:
    return recipe.vary(weighting="frequency").build(corpus, ws.load_task(task).words)


def neighbours(corpus: ws.Corpus) -> pd.DataFrame:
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
    return pd.DataFrame(rows, columns=["word", "system", "rank", "neighbour"])


def tables(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    bag, syntax = map(ws.load_recipe, SYSTEMS.values())
    window = counted(corpus, syntax.vary(context=ws.Window(2)), "nouns")
    found = {"counts/syntax-window-nouns": as_table(window, "window", own_labels=True)}
    for task in ("nouns", "verbs", "concreteness"):
        found[f"counts/syntax-{task}"] = as_table(counted(corpus, syntax, task))
        paragraphs = counted(corpus, bag, task)
        found[f"counts/syntax-bag-{task}"] = as_table(paragraphs, "paragraph", own_labels=True)
    return found | {"syntax-neighbours": neighbours(corpus)}
