"""The transformer's results in notebook 16, for a reader who has not installed it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

import wslab as ws
from wslab.corpus.store.language import stop_words

MODEL = {
    "repo_id": "Xenova/all-MiniLM-L6-v2",
    "revision": "751bff37182d3f1213fa05d7196b954e230abad9",
}
WAYS = {"nouns": 6, "verbs": 9}
SEEDS = range(10)


def transformer() -> Callable[[pd.DataFrame], np.ndarray]:
    """A function from concordance lines to a vector for each line's word."""
    try:
        from huggingface_hub import hf_hub_download
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import Tokenizer
    except ImportError:
        raise SystemExit('The transformer is needed: run pip install ".[transformer]".') from None

    tokeniser = Tokenizer.from_file(hf_hub_download(filename="tokenizer.json", **MODEL))
    tokeniser.no_padding()
    options = SessionOptions()
    options.intra_op_num_threads = 1  # one line is too little work to share
    network = InferenceSession(hf_hub_download(filename="onnx/model.onnx", **MODEL), options)

    def in_context(line: Any) -> np.ndarray:
        pieces = tokeniser.encode(f"{line.left} {line.word} {line.right}")
        ids = np.array([pieces.ids])
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        start, end = len(line.left) + 1, len(line.left) + 1 + len(line.word)
        own = [first < end and last > start for first, last in pieces.offsets]
        return network.run(None, given)[0][0, own].mean(axis=0)

    return lambda lines: np.array([in_context(line) for line in lines.itertuples()])


def purity(space: ws.Space, task: str) -> float:
    scores = (ws.score(space, task, ways=WAYS[task], seed=seed) for seed in SEEDS)
    return float(np.mean([result.summary["purity"] for result in scores]))


def two_clusters(lines: pd.DataFrame, vectors: np.ndarray) -> list[tuple[float, str]]:
    """Each cluster's share of the lines, and its keywords against the other cluster."""
    cluster = KMeans(2, n_init=10, random_state=0).fit_predict(vectors)
    around = lines["left"] + " " + lines["right"]
    parts = [ws.Corpus.from_texts(around[cluster == n]) for n in (0, 1)]
    skipped = {*stop_words(), *lines["word"].str.lower()}
    rows = []
    for n in (0, 1):
        table = ws.keywords(parts[n], parts[1 - n])
        keywords = table.sort_values("log_likelihood", ascending=False, kind="stable")["word"]
        rows.append(((cluster == n).mean(), ", ".join(keywords[~keywords.isin(skipped)][:6])))
    return rows


def tables(corpus: ws.Corpus) -> dict[str, pd.DataFrame]:
    vectors_of, scores, senses = transformer(), [], []
    for task in WAYS:
        words = [word for word in ws.load_task(task).words if word in corpus]
        means = {word: vectors_of(corpus.concordance(word, n=20)).mean(axis=0) for word in words}
        spaces = {
            "transformer": ws.Space.from_frame(pd.DataFrame(means).T),
            "counts": ws.Recipe().build(corpus, words),
        }
        scores += [(task, name, purity(space, task)) for name, space in spaces.items()]
    for word in ("chicken", "bank"):
        lines = corpus.concordance(word, n=400)
        senses += [(word, *row) for row in two_clusters(lines, vectors_of(lines))]
    return {
        "embeddings-transformer": pd.DataFrame(scores, columns=["task", "model", "purity"]),
        "embeddings-senses": pd.DataFrame(senses, columns=["word", "share", "keywords"]),
    }
