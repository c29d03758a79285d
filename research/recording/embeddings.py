"""Notebook 16: its cells that are tagged `recorded`, with word2vec beside them."""

import pandas as pd

import wslab as ws
from recording import cells
from wslab.senses import Senses

TOPICAL = ws.Recipe(context=ws.Window(10), dims=5_000, stop_words="english")  # of notebook 13


def tables(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    own = cells.run("16", "recorded")
    if not own["network"]:
        raise SystemExit('The transformer is needed: run pip install ".[transformer]".')
    learnt = {"word2vec": ws.load_recipe("word2vec")}
    # Like is set against like: word2vec is trained on lemmas.
    models = {name: model.vary(unit="lemma") for name, model in own["models"].items()} | learnt
    settings = [own["against_plain"](models, t) for t in ("wordsim353", "simlex999", "noun-pool")]
    analogies = [{"model": "counts"} | own["analogies"](own["by_counts"])]

    entered, senses = [], []
    for task in ("nouns", "verbs", "noun-pool", "verb-pool"):
        results = {"transformer": own["transformer_on"](task)}
        results["best"] = ws.load_recipe("best").score(corpus, task)
        lead = ws.compare(*results.values()) if task.endswith("pool") else None
        ends = {"low": lead.low, "high": lead.high} if lead else {}
        entered += [
            {"task": task, "model": name, "purity": result.summary["purity"]} | ends
            for name, result in results.items()
        ]
    space = TOPICAL.vary(rank=100, power=0.5).build(corpus, corpus.vocabulary.index[:20_000])
    for word in ("chicken", "bank"):
        lines = Senses(corpus, word, space).lines(10**6).reset_index()
        lines = lines.sample(min(400, len(lines)), random_state=0)
        by_counts = own["described"](lines, (lines["sense"] == f"{word}#2").to_numpy(int))
        for method, found in {"counts": by_counts, "transformer": own["two_senses"](word)}.items():
            senses += [{"word": word, "method": method} | sense for sense in found]
    return {
        "embeddings-settings": pd.concat(settings),
        "embeddings-analogies": pd.DataFrame(analogies),
        "embeddings-transformer": pd.DataFrame(entered),
        "embeddings-senses": pd.DataFrame(senses),
    }
