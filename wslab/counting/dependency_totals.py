"""How common each dependency context is: counted, or estimated from the background sample."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wslab._base.arrays import Numbers
from wslab.corpus.view import View

# What the quick path keeps at most, as any word might stand in any relation.
MOST_WORDS, MOST_CONTEXTS = 100_000, 1_000_000
PRIOR_SIGHTINGS = 5  # a word seen so often in the sample counts as much as its tag's habits


def counted(triples: pl.DataFrame, view: View) -> pl.DataFrame:
    """The `total` of each `relation` and `other` word in the view's sentences."""
    times = view.selection.times_at(triples["sentence"].to_numpy())
    totals = triples.select("relation", "other", total=times).filter(pl.col("total") > 0)
    return totals.group_by("relation", "other").sum()


class Rates(NamedTuple):
    """How many contexts of each relation a token of each word provides, on average.

    A word's own rate in the background sample is drawn towards that of all words with its usual
    tag, which is add-one smoothed. So no rate is 0, and a rare verb still has a likely object.
    """

    relations: pl.Series
    rates: NDArray[np.float32]  # the commonest words, by relation

    @classmethod
    def of(cls, triples: pl.DataFrame, tokens: Numbers, tags: Numbers) -> "Rates":
        """From the sample's triples and its words' ids, and the code of each word's usual tag."""
        names = sorted(triples["relation"].unique())
        known = triples.filter(pl.col("other").is_between(0, len(tags) - 1))
        relations = known["relation"].cast(pl.String).cast(pl.Enum(names)).to_physical().to_numpy()
        seen = np.zeros((len(tags), len(names)), np.float32)
        np.add.at(seen, (known["other"].to_numpy(), relations), 1)
        sightings = np.bincount(tokens[tokens < len(tags)], minlength=len(tags))
        of_tag = np.ones((tags.max() + 1, len(names)))
        np.add.at(of_tag, (tags[known["other"].to_numpy()], relations), 1)
        of_tag /= np.bincount(tags, sightings)[:, None] + len(names)
        seen += (PRIOR_SIGHTINGS * of_tag).astype(np.float32)[tags]
        seen /= (sightings + PRIOR_SIGHTINGS)[:, None]
        return cls(pl.Series(names, dtype=pl.Categorical), seen)

    def commonest(self, view: View, words: Numbers, n: int) -> pl.DataFrame:
        """The likeliest `n` contexts of these words, and any that tie with the last."""
        words = words[words < len(self.rates)]
        totals = self.rates[words] * view.frequencies[words, None]
        least = np.partition(totals, -n, axis=None)[-n] if n < totals.size else 0
        word, relation = np.nonzero(totals >= least)
        table = {
            "relation": self.relations.gather(relation),
            "other": words[word].astype(np.int32),
            "total": totals[word, relation],
            "rate": self.rates[words[word], relation],
        }
        return pl.DataFrame(table)

    def total(self, view: View) -> float:
        """The estimated number of all triples; the rarest words take the others' mean rate."""
        frequencies = view.frequencies[: len(self.rates)]
        return (
            float(self.rates.sum(axis=1) @ frequencies) * view.size / (int(frequencies.sum()) or 1)
        )
