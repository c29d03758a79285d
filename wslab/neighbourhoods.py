"""How crowded a space is around a word."""

from collections.abc import Iterable, Iterator
from numbers import Real

import numpy as np
import pandas as pd
from scipy.special import softmax

from wslab._base import display
from wslab._base.arrays import Floats
from wslab._base.errors import WslabError, warn, whole_number
from wslab._base.spelling import as_words
from wslab.metrics import Metric
from wslab.spaces.space import Space, check_space

__all__ = ["density"]

SAMPLE = 500  # words whose pairs set the radius
BLOCK = 500  # words measured at a time
FEW = 200  # in a smaller space, a count tells more of the list of words than of any one

NEAREST, AMONG = 10, 5_000  # relative density goes by so many neighbours among the commonest words
STEPS = 2_000  # even steps of log rank, which give the words that it compares with
WIDTH = 0.2  # of the bell curve over log frequency that says which of those are about as frequent


def density(
    space: Space,
    words: Iterable[str] | None = None,
    *,
    share: float = 0.05,
    metric: str | Metric | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Each word's neighbourhood: the other words within one radius, the same for all.

    The radius, in `attrs["radius"]`, is the distance within which `share` of all pairs lie; in a
    space of over 500 words, the pairs of a seeded sample of 500. This rule is ours, not HiDEx's.
    Only the space's words can be neighbours, so there is a warning if it has fewer than 200.

    For each of the `words`, by default all, the table has the number of `neighbours` and the mean
    `distance` to them. A word with none gets the distance to the nearest word.
    """
    check_space(space)
    if not isinstance(share, Real) or not 0 < float(share) < 1:
        raise WslabError(f"The share must lie between 0 and 1, as 0.05 does, not {share!r}.")
    known = list(space.rows[space.filled])
    words = known if words is None else as_words(words)
    if len(known) < 2:
        raise WslabError("A neighbourhood needs a space of two words or more; count more targets.")
    random = np.random.default_rng(whole_number(seed, "The seed", 0))
    sample = [known[i] for i in random.permutation(len(known))[:SAMPLE]]
    pairs = space.distances(sample, metric=metric).to_numpy()
    radius = float(np.quantile(pairs[~np.eye(len(sample), dtype=bool)], share, method="lower"))

    counts, means = np.zeros(len(words), int), np.zeros(len(words))
    for block, distances in _to_others(space, words, known, metric):
        inside = distances <= radius * (1 + 1e-9)
        counts[block] = inside.sum(axis=1)
        mean = distances.sum(axis=1, where=inside) / np.maximum(counts[block], 1)
        means[block] = np.where(counts[block] > 0, mean, distances.min(axis=1))
    if len(known) < FEW:
        warn(
            f"Neighbours are counted among only {len(known)} words; build the space of some "
            "thousands, and name those to measure, as in density(space, words)."
        )
    table = pd.DataFrame({"neighbours": counts, "distance": means}, pd.Index(words, name="word"))
    table = display.searched(table, f"Among the {len(known):,} words of this space.")
    table.attrs["radius"] = radius
    return table


def reference_words(ranked: list[str]) -> tuple[list[str], list[str]]:
    """Of words in order of frequency: the commonest, and a sample of every frequency."""
    ranks = np.unique(np.geomspace(1, len(ranked) + 1, STEPS, endpoint=False, dtype=int))
    return ranked[:AMONG], [ranked[rank - 1] for rank in ranks if ranked]


def relative_density(space: Space, words: list[str], ranked: list[str]) -> pd.Series:
    """For each word, the share of words about as frequent whose nearest neighbours lie further off.

    `ranked` is the vocabulary, commonest first, and the space must have its `reference_words`.
    Distances are by the cosine: under most other metrics they tell how long a word's row is.
    """
    common, sample = (
        list(dict.fromkeys(space.row_label(word) for word in some if word in space))
        for some in reference_words(ranked)
    )
    if len(common) < 2 or not sample:
        return pd.Series(np.nan, words)
    both, n = [*words, *sample], len(words)
    nearest = min(NEAREST, len(common) - 1)
    blocks = _to_others(space, both, common, "cosine")
    apart = np.concatenate([np.sort(d)[:, :nearest].mean(axis=1) for _, d in blocks]).round(9)
    log_frequency = np.log([space.frequency(word) or 1 for word in both])
    weights = softmax(-0.5 * ((log_frequency[:n, None] - log_frequency[n:]) / WIDTH) ** 2, axis=1)
    further = np.heaviside(apart[n:] - apart[:n, None], 0.5)  # a tie counts half
    return pd.Series((weights * further).sum(axis=1), words)


def _to_others(
    space: Space, words: list[str], known: list[str], metric: str | Metric | None
) -> Iterator[tuple[slice, Floats]]:
    """The distances to the known words, a block at a time. No word is its own neighbour."""
    for first in range(0, len(words), BLOCK):
        block = slice(first, first + BLOCK)
        distances = space.distances(words[block], known, metric).to_numpy(copy=True)
        self_columns = pd.Index(known).get_indexer([space.row_label(w) for w in words[block]])
        distances[self_columns >= 0, self_columns[self_columns >= 0]] = np.inf
        yield block, distances
