"""The models that learn from a term-by-passage matrix: LSA, and the topic model LDA."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from numbers import Real
from typing import Any, ClassVar
from zlib import crc32

import numba
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from wslab import metrics
from wslab._base import arrays
from wslab._base.arrays import Floats, Matrix, Numbers
from wslab._base.cache import Arrays, cached, in_memory, on_disk
from wslab._base.errors import WslabError, check_name, whole_number
from wslab._base.parallel import progress
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.counting.context import Cuts, checked_cuts
from wslab.counting.count import count
from wslab.methods.contexts.documents import Documents
from wslab.metrics import Metric
from wslab.spaces.reduction import Reduction
from wslab.spaces.space import Space
from wslab.texts.model import Text, TextModel
from wslab.weighting import entropy_weights

# A passage of a few words says little about which words share a topic.
PASSAGES = Documents(300, shortest=50)
MOST_TOPICS = 32_767  # tomotopy's limit
BURN_IN, SAMPLES = 20, 30  # sweeps over a new text


def _passage_counts(
    corpus: Corpus, passages: Documents, min_count: int, stop_words: Iterable[str] | str | int
) -> Space:
    """The words seen `min_count` times or more within the passages."""
    check_corpus(corpus)
    if not isinstance(passages, Documents):
        raise WslabError(f"{passages!r} does not give passages; use ws.Documents(300), say.")
    return _frequent_words(corpus, passages, checked_cuts(None, min_count, stop_words, 0))


@cached
def _frequent_words(corpus: Corpus, passages: Documents, cuts: Cuts) -> Space:
    counts = count(corpus, passages, min_count=cuts.min_count, stop_words=cuts.stop_words)
    frequent = np.flatnonzero(arrays.row_sums(counts.matrix) >= cuts.min_count)
    if not len(frequent):
        raise WslabError(
            f"No word but the stop words occurs {cuts.min_count} times; lower min_count."
        )
    return counts.select(counts.rows[frequent]).copy_with(record=counts.record)


def _cached_fit(
    corpus: Corpus, counts: Space, settings: object, fit: Callable[[], Arrays]
) -> Arrays:
    """A fit to these counts, from memory or the cache folder if it was made before."""
    key = repr((corpus.fingerprint, counts.record["steps"], settings))
    return on_disk("texts", key, fit, corpus.store)


class LSA(TextModel):
    """A = UΣVᵀ, cut to `dims`. A text with the weighted counts q is folded in as qᵀUΣ⁻¹.

    This is Latent Semantic Analysis (Deerwester et al. 1990). Fits are cached on disk.
    Two words are compared as rows of UΣ (in `space`), a word and a text after scaling both by
    √Σ (`keywords`), and two texts after scaling by Σ (`similarities`). `singular_values` is Σ,
    and `lengths` says how far one occurrence of each word moves a text's vector.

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
        check_name(weighting, ("log-entropy", "frequency"), "weighting for LSA")
        reduction = Reduction("svd", dims, seed=seed)
        counts = _passage_counts(corpus, passages, min_count, stop_words)
        reduction.check_rank(min(counts.shape))
        self._logarithmic = weighting == "log-entropy"
        self._weights = (
            entropy_weights(counts.matrix) if self._logarithmic else np.ones(len(counts.rows))
        )

        basis = reduction.kept_fit(
            lambda: self._weighted(counts.matrix.T.tocsr()),
            lambda size, fit: _cached_fit(
                corpus, counts, ("lsa", weighting, reduction.seed, size), fit
            ),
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


def symmetric_kl(p: Floats, q: Floats) -> Floats:
    """½ (KL(p, q) + KL(q, p)), in bits. No probability may be 0, and none is under a prior."""
    log_p, log_q = np.log2(p), np.log2(q)
    negative_entropies = (p * log_p).sum(axis=1)[:, None] + (q * log_q).sum(axis=1)
    return np.maximum(negative_entropies - p @ log_q.T - log_p @ q.T, 0) / 2


def jensen_shannon(p: Floats, q: Floats) -> Floats:
    """½ (KL(p, m) + KL(q, m)) in bits, where m is the mean of p and q."""
    return np.nan_to_num(cdist(p, q, "jensenshannon")) ** 2 / np.log(2)  # SciPy's is the root


class Topics(TextModel):
    """A topic model, trained by tomotopy's Gibbs sampler on one thread, so that a seed fixes it.

    A text's vector is its mixture of topics θ, and `keywords` ranks words by P(w|d) = Σ φ·θ.
    In `space`, a word's row is P(topic|word). A new text's topics are sampled with the model held
    fixed: 20 sweeps, and then the mean of 30.

    Parameters
    ----------
    corpus
        The text to learn from.
    topics, iterations
        How many topics, and how many sweeps of the sampler. The defaults are Kireyev's (2008).
    alpha, beta
        The priors on a text's topics and on a topic's words; the smaller, the fewer of each. The
        defaults are Kireyev's too: `alpha` is 50 / `topics` unless given.
    passages, min_count, stop_words
        As in `LSA`.
    metric
        `"symmetric-kl"`, `"jensen-shannon"`, or any metric of a space.
    seed
        For training, and for sampling a new text's topics.

    Examples
    --------
    >>> import wslab as ws
    >>> from wslab import texts
    >>> toy = ws.Corpus.from_texts(["owl hoots " * 20, "tea brews " * 20])
    >>> model = texts.Topics(toy, 2, alpha=0.1, iterations=50, passages=ws.Documents())
    >>> model.similarity("owl", "hoots") > model.similarity("owl", "tea")
    True
    """

    named_metrics: ClassVar[dict[str, Metric]] = {
        "symmetric-kl": symmetric_kl,
        "jensen-shannon": jensen_shannon,
        **metrics.METRICS,
    }

    def __init__(
        self,
        corpus: Corpus,
        topics: int = 300,
        *,
        iterations: int = 500,
        alpha: float | None = None,
        beta: float = 0.01,
        passages: Documents = PASSAGES,
        min_count: int = 5,
        stop_words: Iterable[str] | str | int = "english",
        metric: str | Metric = "symmetric-kl",
        seed: int = 0,
    ) -> None:
        metrics.look_up_metric(metric, self.named_metrics)  # a slip should not cost a training
        topics = whole_number(topics, "The number of topics", 2)
        if topics > MOST_TOPICS:
            raise WslabError(f"{topics:,} topics are over the limit of {MOST_TOPICS:,}; use fewer.")
        iterations = whole_number(iterations, "The number of iterations")
        self._alpha = _prior(50 / topics if alpha is None else alpha, "alpha")
        beta, self._seed = _prior(beta, "beta"), whole_number(seed, "The seed", 0)
        counts = _passage_counts(corpus, passages, min_count, stop_words)
        arrays.check_fits(len(counts.rows), topics, "A topic model", "raise min_count")
        settings = topics, iterations, self._alpha, beta, self._seed
        tokens = _cached_fit(
            corpus, counts, ("lda", *settings), lambda: _train(counts.matrix, *settings)
        )["tokens"]
        self._phi = (tokens + beta) / (tokens + beta).sum(axis=0)
        step = f"Topics({topics}, {iterations=}, alpha={self._alpha:.3g}, {beta=}, {seed=})"
        words = counts.derived(
            step, arrays.normalise(tokens, 1), map("topic{}".format, range(topics))
        )
        super().__init__(words, corpus, metric)

    def top_words(self, n: int = 8) -> pd.Series:
        """Each topic's `n` most probable words, as one string."""
        best = np.argsort(-self._phi, axis=0, kind="stable")[: whole_number(n, "n")]
        words = [" ".join(self.space.rows[column]) for column in best.T]
        return pd.Series(words, name="words").rename_axis("topic")

    def assign(self, text: Text, seed: int = 0) -> pd.Series:
        """One sample of a topic for each token; missing for a word that the model does not know."""
        rows, (words,) = self.require_tokens(text, "The text"), self.words_of([text])
        topics = pd.Series(pd.NA, pd.Index(words, name="word"), "Int64", name="topic")
        known = np.flatnonzero([self.row_of(word) >= 0 for word in words])
        topics.iloc[known] = self._sampled(rows, whole_number(seed, "The seed", 0))[1]
        return topics

    def _sampled(self, text: Numbers, seed: int) -> tuple[Floats, Numbers]:
        # Seeded by its own words, a text gets one vector whatever texts come with it.
        random = np.random.default_rng([self._seed, seed, crc32(text.tobytes())])
        return _gibbs(text, self._phi, self._alpha, random)

    def fold_in(self, texts: Sequence[Numbers]) -> Matrix:
        mixtures = np.zeros((len(texts), self._phi.shape[1]))
        for row, text in enumerate(texts):
            if len(text):
                key = "mixture", self.space, text.tobytes()
                mixtures[row] = in_memory.get(key, partial(self._sampled, text, 0))[0]
        return mixtures

    def word_fit(self, words: Numbers, text: Numbers) -> Floats:
        return self._phi[words] @ self.fold_in([text])[0]


def _prior(value: object, name: str) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise WslabError(f"The prior {name} must be a number above 0, not {value!r}.")
    return float(value)


def _train(
    counts: Matrix, topics: int, iterations: int, alpha: float, beta: float, seed: int
) -> Arrays:
    """How many tokens of each word have each topic in the end."""
    try:
        import tomotopy
    except ImportError:
        raise WslabError("Topic models need tomotopy; run: pip install tomotopy") from None

    model = tomotopy.LDAModel(k=topics, alpha=alpha, eta=beta, seed=seed + 1)
    model.optim_interval = 0  # or it would estimate alpha anew
    names, passages = np.arange(counts.shape[0]).astype(str).astype(object), counts.T.tocsr()
    for start, end in zip(passages.indptr, passages.indptr[1:], strict=False):
        if end > start:  # an empty document aborts the process
            words = np.repeat(passages.indices[start:end], passages.data[start:end])
            model.add_doc(names[words].tolist())
    with progress(doing="Finding topics", total=iterations, unit=" sweeps") as bar:
        for first_sweep in range(0, iterations, 5):
            model.train(sweeps := min(5, iterations - first_sweep), workers=1)
            bar.update(sweeps)
    row_of = np.array(list(model.vocabs), np.int64)
    tokens = np.zeros((counts.shape[0], topics), np.int32)
    for passage in model.docs:
        np.add.at(tokens, (row_of[passage.words], passage.topics), 1)
    return {"tokens": tokens}


@numba.njit(cache=True, nogil=True)
def _gibbs(text: Numbers, phi: Floats, alpha: float, random: Any) -> tuple[Floats, NDArray[Any]]:
    """Gibbs sampling with the topics held fixed: the mean mixture, and the last assignments.

    tomotopy can do this too, but only with a model from its own files, which hold a pickle.
    """
    assigned, tokens, mixture = np.full(len(text), -1), np.zeros(len(phi.T)), np.zeros(len(phi.T))
    for sweep in range(BURN_IN + SAMPLES):
        for i in range(len(text)):
            if assigned[i] >= 0:
                tokens[assigned[i]] -= 1
            cumulative = np.cumsum(phi[text[i]] * (tokens + alpha))
            assigned[i] = np.searchsorted(cumulative, random.random() * cumulative[-1])
            tokens[assigned[i]] += 1
        if sweep >= BURN_IN:
            mixture += tokens + alpha
    return mixture / mixture.sum(), assigned
