"""The search's unreduced spaces, on what their development scores were meant to predict."""

import pandas as pd
from candidates import singles

import wslab as ws
from recording.standings import untouched


def tables(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    rows = [
        {
            "pool": name,
            "recipe": repr(recipe),
            "untouched": untouched(recipe, corpus, name).summary["purity"],
            "list": recipe.score(corpus, name, method="direct").summary["purity"],
        }
        for _, _, recipe in singles()
        if not recipe.reduction
        for name in ("nouns", "verbs")
    ]
    return {"foretold": pd.DataFrame(rows)}
