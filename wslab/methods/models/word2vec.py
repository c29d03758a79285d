"""The predicting baseline: gensim's word2vec, on the very tokens that the counts come from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from wslab._base.cache import Arrays, on_disk
from wslab._base.errors import WslabError, check_name, whole_number
from wslab._base.parallel import progress
from wslab.corpus.corpus import UNITS, Corpus
from wslab.counting.count import looked_up
from wslab.model import Model
from wslab.spaces.space import Space

LONGEST = 10_000  # gensim cuts a longer text short, in silence


@dataclass(frozen=True, kw_only=True, repr=False)
class Word2Vec(Model):
    """Skip-gram with negative sampling (Mikolov et al. 2013), scored like a `Recipe`.

    It is trained in one thread, so that a seed gives one model, and is then cached. Windows stay
    within a paragraph.

    Parameters
    ----------
    unit
        `"word"`, `"lemma"` or `"lemma/tag"`; by default the corpus's own.
    dims, window
        The length of a vector, and the most words on each side.
    epochs, negative, sample, seed
        As in gensim: passes over the text, negative samples for each pair, the frequency
        above which words are thinned out, and the seed.
    min_count
        A rarer word is missing.
    centre
        Whether to subtract the mean of all the vectors. It needs no new training.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies"] * 5)
    >>> ws.Word2Vec(dims=4).build(toy)
    <Space: 5 words by 4 dimensions>
    """

    unit: str | None = None
    dims: int = 300
    window: int = 5
    epochs: int = 5
    negative: int = 5
    sample: float = 1e-5
    min_count: int = 5
    seed: int = 0
    centre: bool = False

    always_shown = ("dims", "window")
    is_fitted = True
    resamples = False  # each would be a whole training

    def __post_init__(self) -> None:
        check_name(self.unit or "word", UNITS, "unit")
        for name in ("dims", "window", "epochs", "negative", "min_count"):
            self.set_fields(**{name: whole_number(getattr(self, name), name)})
        self.set_fields(seed=whole_number(self.seed, "The seed", 0))
        if not isinstance(self.sample, int | float) or not 0 <= self.sample < 1:
            raise WslabError(f"sample must be a share such as 1e-5, or 0, not {self.sample!r}.")

    def build(self, corpus: Corpus, targets: Iterable[str] | None = None) -> Space:
        corpus = self.in_units(corpus)
        view = corpus.view
        key = f"{corpus.fingerprint} {self.vary(unit=None, centre=False).record()}"
        trained = on_disk("word2vec", key, partial(self._train, corpus), corpus.store)
        ids, vectors = trained["ids"], trained["vectors"]
        origin = vectors.mean(axis=0, dtype=float) if self.centre else 0
        words = view.layer.vocabulary[ids] if targets is None else targets
        wanted, labels, aliases = looked_up(view, words)
        places = pd.Index(ids).get_indexer(pd.Index(wanted))
        return Space(
            (vectors[places] - origin) * (places >= 0)[:, None].astype(float),
            labels,
            [f"w2v{i + 1}" for i in range(self.dims)],
            frequencies=view.frequencies[wanted] * (wanted >= 0),
            record={
                "corpus": corpus.record(),
                "recipe": self.description(),
                "steps": ["word2vec"],
                "has_targets": targets is not None,
                "axes": key,
            },
            aliases=aliases,
        )

    def choices(self) -> dict[str, dict[str, Any]]:
        return {"dims": {str(n): n for n in (10, 30, 100, 300)}}

    def _train(self, corpus: Corpus) -> Arrays:
        from gensim.models import Word2Vec as Gensim

        view = corpus.view
        ids = view.at_least(self.min_count)
        if len(ids) < 2:
            raise WslabError(f"Under two words occur {self.min_count} times; lower min_count.")
        model = Gensim(
            sg=1, vector_size=self.dims, window=self.window, negative=self.negative,
            sample=self.sample, min_count=1, seed=self.seed, workers=1,
        )  # fmt: skip
        names = view.layer.vocabulary
        model.build_vocab_from_freq(
            dict(zip(names[ids], view.frequencies[ids].tolist(), strict=True))
        )

        starts, ends, _ = view.spans("paragraph")
        spans = list(zip(starts.tolist(), ends.tolist(), strict=True)) * self.epochs
        pieces = (
            names[view.layer.words[first : min(end, first + LONGEST)]].tolist()
            for start, end in progress(spans, doing="Training word2vec", unit_scale=True)
            for first in range(start, end, LONGEST)
        )
        model.train(pieces, total_words=corpus.size * self.epochs, epochs=1)
        return {"ids": ids, "vectors": model.wv[names[ids]]}
