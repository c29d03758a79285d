"""Word senses, found by clustering a word's occurrences (Schütze 1998)."""

import re
from collections.abc import Iterable
from html import escape, unescape
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from wslab._base import arrays, display
from wslab._base.arrays import Numbers
from wslab._base.errors import WslabError, warn, whole_number
from wslab._base.spelling import as_list, as_words
from wslab.corpus import concordance
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.corpus.view import View
from wslab.counting.context import stop_ids
from wslab.counting.window import Window
from wslab.io import nltk_data
from wslab.recipe import Recipe
from wslab.spaces.space import Space, check_space

__all__ = ["Senses", "senseval", "with_senses"]

MOST_OCCURRENCES = 20_000
WIDEST = 100
FEWEST_PER_SENSE = 20


class Senses:
    """A word's occurrences in `k` clusters, the largest first.

    An occurrence is the sum of the unit vectors of the words around it, each weighted by
    ln(corpus size / frequency). The sums are centred, scaled to length 1, and clustered by k-means.

    `occurrences` has each one's `word`, `document` and `sense`: from 1, or NA if the space knows no
    word near it. With under 20 usable ones for each sense there is a warning, kept in `warning`.

    Parameters
    ----------
    corpus
        The text that has the occurrences.
    word
        Or several, which are taken for one *pseudoword*. Of over 20,000 occurrences, a seeded
        sample is used.
    space
        Vectors for the context words; a reduced space is quickest.
    k
        How many senses: nothing estimates it.
    window
        The words on each side, within the document; at most 100.
    seed
        For the sample, and for k-means.

    Examples
    --------
    >>> import wslab as ws
    >>> from wslab.senses import Senses
    >>> toy = ws.Corpus.from_texts(["river bank mud"] * 3 + ["money bank loan"] * 2)
    >>> bank = Senses(toy, "bank", ws.count(toy))
    >>> bank.occurrences["sense"].tolist()
    [1, 1, 1, 2, 2]
    """

    def __init__(
        self,
        corpus: Corpus,
        word: str | Iterable[str],
        space: Space,
        k: int = 2,
        *,
        window: int = 10,
        seed: int = 0,
    ) -> None:
        from sklearn.cluster import KMeans

        check_corpus(corpus)
        check_space(space)
        self.k, view = whole_number(k, "The number of senses"), corpus.view
        random = np.random.default_rng(whole_number(seed, "The seed", 0))
        if whole_number(window, "The window") > WIDEST:
            raise WslabError(f"A window of {window:,} is too wide; give at most {WIDEST}.")
        ids = list(dict.fromkeys(map(view.require, as_words(word))))
        if not ids:
            raise WslabError("There is no word to split; give one.")
        self.word, self.corpus = "-".join(view.layer.vocabulary[ids]), corpus
        at = np.concatenate([view.occurrences(i) for i in ids])
        at = np.sort(random.permutation(at)[:MOST_OCCURRENCES])

        # A pseudoword's halves must not give each other away.
        self._around = _words_around(view, at, Window(window), without=ids)
        used = np.unique(self._around.indices)
        used = used[[word in space for word in view.layer.vocabulary[used]]]
        vectors = arrays.normalise(space.matrix_of(view.layer.vocabulary[used]))
        arrays.check_fits(len(at), space.shape[1], "The occurrences", "give a reduced space")
        rarity = np.log(view.size / view.frequencies[used])
        sums = arrays.dense(
            arrays.scale_columns(self._around[:, used].astype(float), rarity) @ vectors
        )
        known = sums.any(axis=1)
        if len(np.unique(sums[known], axis=0)) < self.k:
            raise WslabError(
                f"{self.word!r} has under {self.k} different contexts that the space knows; ask "
                "for fewer senses, or use more text."
            )
        self.warning = ""
        if known.sum() < FEWEST_PER_SENSE * self.k and self.k > 1:
            self.warning = (
                f"{self.word!r} has only {known.sum()} usable occurrences, and {self.k} senses "
                f"need at least {FEWEST_PER_SENSE * self.k}: these clusters may be chance, so read "
                "their lines, or use more text."
            )
            warn(self.warning)
        points = arrays.normalise(sums[known])
        points = arrays.normalise(points - points.mean(axis=0))
        kmeans = KMeans(self.k, n_init=5, random_state=seed % 2**32).fit(points)
        by_size = np.argsort(-np.bincount(kmeans.labels_, minlength=self.k), kind="stable")
        self.positions, self._senses = at, np.zeros(len(at), np.int64)
        self._senses[known] = by_size.argsort()[kmeans.labels_] + 1
        self.occurrences = display.Table(
            {
                "word": view.layer.vocabulary[view.layer.words[at]],
                "document": view.store.document_of(view.layer.sentence_of(at)),
                "sense": pd.Series(self._senses, dtype="Int64").mask(~known),
            }
        )

    def table(self, n: int = 8) -> pd.DataFrame:
        """Each sense's number of occurrences, and the content words that most set it apart.

        They are the `n` with the highest z-scores.
        """
        view = self.corpus.view
        content = np.setdiff1d(self._around.indices, stop_ids(view, "english"))
        counts = self.summed(self._around)[:, content]
        z_scores = Space(counts, self.names, view.layer.vocabulary[content]).weight("z-score")
        words = [
            ", ".join(z_scores.top_contexts(name, n)["context"]) if name in z_scores else ""
            for name in self.names
        ]
        return display.Table(
            {"occurrences": self.sizes(), "contexts": words}, pd.Index(self.names, name="sense")
        )

    def lines(self, n: int | None = 3) -> pd.DataFrame:
        """For each sense a seeded sample of `n` corpus lines: not its best ones."""
        view, most = self.corpus.view, None if n is None else whole_number(n, "n")
        by_sense = {
            name: concordance.lines(view, self.positions[self._senses == sense], None, most)
            for sense, name in enumerate(self.names, 1)
        }
        return pd.concat(by_sense, names=["sense"]).droplevel(1)[["left", "word", "right"]]

    @property
    def names(self) -> list[str]:
        """The senses as words: `bank#1`, `bank#2`."""
        return [f"{self.word}#{sense}" for sense in range(1, self.k + 1)]

    def sizes(self) -> Numbers:
        return np.bincount(self._senses, minlength=self.k + 1)[1:]

    def summed(self, by_occurrence: Any) -> Any:
        members = self._senses == np.arange(1, self.k + 1)[:, None]
        return sparse.csr_array(members.astype(np.int64)) @ by_occurrence

    def _repr_html_(self) -> str:
        with pd.option_context("display.max_colwidth", None):
            table = str(self.table().to_html(border=0))
        return display.without_maths(f"<p>{escape(self.warning)}</p>" * bool(self.warning) + table)


def with_senses(
    corpus: Corpus, recipe: Recipe, words: Iterable[str], senses: Iterable[Senses]
) -> Space:
    """The recipe's space of some words, with a row for each sense in place of its word's.

    `senses` has a `Senses` for each word that is split, found in this corpus. The recipe needs a
    flat window over both sides, and no cut-off or reduction. The rows lead to no corpus lines.
    """
    senses = as_list(senses)
    if not isinstance(recipe, Recipe) or not all(isinstance(split, Senses) for split in senses):
        raise WslabError("Give a corpus, a ws.Recipe, some words, and then a list of Senses.")
    window = recipe.context
    if (
        not isinstance(window, Window)
        or window != Window(window.size, boundary=window.boundary)
        or recipe.reduction
        or recipe.cutoff
    ):
        raise WslabError("Senses are counted in a plain window, with no cut-off or reduction.")
    corpus = recipe.in_units(corpus)
    if any(split.corpus.fingerprint != corpus.fingerprint for split in senses):
        raise WslabError("These senses are of another corpus or unit; find them in this one.")
    view, split_words = corpus.view, {split.word for split in senses}
    unsplit = recipe.vary(weighting="frequency").build(corpus, words)
    unsplit = unsplit.select([word for word in unsplit.rows if word not in split_words])
    columns = pd.Index(view.layer.vocabulary).get_indexer(unsplit.columns)
    rows = [split.summed(_words_around(view, split.positions, window, [])) for split in senses]
    totals = np.concatenate([unsplit.marginals.rows, *map(arrays.row_sums, rows)])
    counts = Space(
        sparse.vstack([unsplit.matrix, *(block[:, columns] for block in rows)], format="csr"),
        [*unsplit.rows, *(name for split in senses for name in split.names)],
        unsplit.columns,
        marginals=unsplit.marginals._replace(rows=totals),
        frequencies=np.concatenate([unsplit.frequencies, *(split.sizes() for split in senses)]),  # type: ignore[arg-type]
        record=unsplit.record,
        aliases=unsplit.aliases,
    )
    return counts.weight(recipe.weighting).copy_with(metric=recipe.metric)


def senseval(word: str) -> tuple[Corpus, str, pd.Series]:
    """NLTK's sense-tagged lines for `hard`, `interest`, `line` or `serve`.

    It gives a corpus with a document for each line, the one word that stands for the tagged token
    in them all, and each document's sense.
    """
    files = dict(nltk_data.files("senseval", re.escape(f"{word}.pos")))
    if not files:
        raise WslabError(f"Senseval has no {word!r}; choose hard, interest, line or serve.")
    (content,), target = files.values(), f"{word}0"
    instances = re.findall(
        r'(?s)senseid="(.*?)".*?<context>(.*?)</context>', content.decode("latin-1")
    )
    marked = (re.sub(r"(?s)<head>.*?</head>", target, text, count=1) for _, text in instances)
    texts = [" ".join(unescape(re.sub(r"<[^>]*>", " ", text)).split()) for text in marked]
    return Corpus.from_texts(texts), target, pd.Series([s for s, _ in instances], name="sense")


def _words_around(view: View, at: Numbers, window: Window, without: list[int]) -> Any:
    """The counts of the words in each position's window, as positions by word ids."""
    spans, (left, right) = view.spans(window.boundary), window.sizes()
    span = np.searchsorted(spans.ends, at, side="right")
    places = at[:, None] + np.r_[-left:0, 1 : right + 1]
    words = view.layer.words.take(places, mode="clip")
    inside = (spans.starts[span, None] <= places) & (places < spans.ends[span, None])
    row, slot = np.nonzero(inside & ~np.isin(words, without))
    cells = np.ones(len(row), np.int64), (row, words[row, slot])
    return sparse.csr_array(cells, (len(at), len(view.frequencies)))
