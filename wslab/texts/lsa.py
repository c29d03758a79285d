"""Latent Semantic Analysis of a term-by-passage matrix (Deerwester et al. 1990)."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from wslab import metrics
from wslab._base import arrays
from wslab._base.arrays import Floats, Matrix, Numbers
from wslab._base.errors import check_name
from wslab.corpus.corpus import Corpus
from wslab.methods.contexts.documents import Documents
from wslab.metrics import Metric
from wslab.spaces.reduction import Reduction
from wslab.texts.model import Text, TextModel
from wslab.texts.training import PASSAGES, fitted, passage_counts
from wslab.weighting import entropy_weights

WEIGHTINGS = ("log-entropy", "frequency")


class LSA(TextModel):
    """A = UΣVᵀ, cut to `dims`. A text with the weighted counts q is folded in as qᵀUΣ⁻¹.

    Two words are compared as rows of UΣ (in `space`), a word and a text after scaling both by
    √Σ (`keywords`), and two texts after scaling by Σ (`similarities`).

    Parameters
    ----------
    corpus
        The text to learn from.
    dims
        How many singular vectors to keep.
    passages
        The columns of A.
    weighting
        `"log-entropy"`, or `"frequency"` for raw counts.
    min_count, stop_words
        As in `count`.
    metric
        How two texts are compared: a metric's name, or a function.
    seed
        Of the random start of a large matrix's SVD.

    Attributes
    ----------
    singular_values : numpy.ndarray
    lengths : pandas.Series
        How far one occurrence of each word moves a text's vector, up to a common factor.

    Examples
    --------
    >>> import wslab as ws
    >>> from wslab import texts
    >>> toy = ws.Corpus.from_texts(["owl hoots", "owl flies", "tea brews"])
    >>> lsa = texts.LSA(toy, 2, passages=ws.Documents(), min_count=1, weighting="frequency")
    >>> round(lsa.similarity("It hoots.", "It flies."), 2)
    1.0
    """

    def __init__(
        self,
        corpus: Corpus,
        dims: int = 300,
        *,
        passages: Documents = PASSAGES,
        weighting: str = "log-entropy",
        min_count: int = 5,
        stop_words: Iterable[str] | str | int = "english",
        metric: str | Metric = "cosine",
        seed: int = 0,
    ) -> None:
        check_name(weighting, WEIGHTINGS, "weighting for LSA")
        reduction = Reduction("svd", dims, seed=seed)
        counts = passage_counts(corpus, passages, min_count, stop_words)
        reduction.check_rank(min(counts.shape))
        self._logarithmic = weighting == "log-entropy"
        self._weights = np.ones(len(counts.rows))
        if self._logarithmic:
            self._weights = entropy_weights(counts.matrix)

        basis = reduction.kept_fit(
            lambda: self._weighted(counts.matrix.T.tocsr()),
            lambda size, fit: fitted(corpus, counts, ("lsa", weighting, reduction.seed, size), fit),
        )
        self._u = np.ascontiguousarray(basis.components[:dims].T, float)
        self.singular_values = basis.singular_values[:dims].copy()
        words = counts.derived(
            f"LSA({dims}, weighting={weighting!r}, seed={seed})",
            self._u * self.singular_values,
            [f"svd{i + 1}" for i in range(dims)],
        )
        super().__init__(words, corpus, metric)
        lengths = self._weights * np.linalg.norm(self._u, axis=1)
        self.lengths = pd.Series(lengths, words.rows, name="length")

    def _weighted(self, counts: Matrix) -> Matrix:
        local = arrays.apply(np.log1p, counts) if self._logarithmic else counts
        return arrays.scale_columns(local, self._weights)

    def fold_in(self, texts: Sequence[Numbers]) -> Matrix:
        return (
            self._weighted(self.term_counts(texts)) @ self._u * arrays.inverse(self.singular_values)
        )

    def compared(self, texts: Iterable[Text]) -> Matrix:
        return self.vectors(texts) * self.singular_values

    def word_fit(self, words: Numbers, text: Numbers) -> Floats:
        root = np.sqrt(self.singular_values)
        return 1 - metrics.cosine(self._u[words] * root, self.fold_in([text]) * root)[:, 0]
