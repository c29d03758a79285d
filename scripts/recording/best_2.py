"""The frozen recipes on the pools' untouched halves, and some of the search's single spaces."""

import pandas as pd
from choose_best_2 import singles

import wslab as ws
from recording.halves import POOLS, untouched

SYSTEMS = ["best-2", "best", "word2vec-tuned", "word2vec"]
EVERY = 4  # of the single spaces that the search tried


def tables(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    rows, foretold = [], []
    for name, ways in zip(POOLS, (6, 9), strict=True):
        results = {}
        for system in SYSTEMS:  # all get the same clustering method
            model = ws.load_recipe(system)
            results[system] = model.score(corpus, untouched(name), ways=ways, method="direct")
            own, lead = results[system].estimate(), ws.compare(results["best-2"], results[system])
            row = {
                "pool": name,
                "system": system,
                "purity": own.value,
                "low": own.low,
                "high": own.high,
            }
            rows.append(row | {"lead": lead.value, "lead_low": lead.low, "lead_high": lead.high})
        for _, _, recipe in list(singles())[::EVERY]:
            scores = {
                test: recipe.score(corpus, task, ways=ways, method="direct").summary["purity"]
                for test, task in {"untouched": untouched(name), "list": name}.items()
            }
            foretold.append({"pool": name, "recipe": repr(recipe), **scores})
    return {"untouched": pd.DataFrame(rows), "untouched-singles": pd.DataFrame(foretold)}
