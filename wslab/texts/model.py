"""What every model of texts can do, and the simplest such model: a sum of word vectors."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from wslab import metrics
from wslab._base import arrays, display
from wslab._base.arrays import Floats, Matrix, Numbers, starts_of
from wslab._base.errors import WslabError, warn
from wslab._base.spelling import as_list, check_characters, lower
from wslab.corpus.corpus import Corpus
from wslab.corpus.store import language
from wslab.corpus.store.tokenising import WORD, Tokenising, split_words
from wslab.metrics import Metric
from wslab.spaces.space import Space, check_space

Text: TypeAlias = str | Sequence[str]  # as written, or already cut into words
HALF_WEIGHT_AT = 1e-3  # share of all tokens (Arora, Liang & Ma 2017)
EDGES = ".,;:!?()[]\"'‘’“”«»"


def words_of(texts: Iterable[Text]) -> list[list[str]]:
    """Each text's words as they are written, cut as a corpus is by default.

    A text that is already a list of words is kept as it is.
    """
    given = as_texts(texts)
    strings = pl.Series([text for text in given if isinstance(text, str)], dtype=pl.String)
    cut = iter(split_words(strings.str.normalize("NFC")).to_list())
    return [next(cut) if isinstance(text, str) else list(text) for text in given]


def as_texts(texts: Iterable[Text]) -> list[Text]:
    """A list of texts, also from a table's one column or a dict's values.

    A lone string is one text, and an empty cell an empty one.
    """
    if isinstance(texts, pd.DataFrame | np.ndarray) and texts.ndim == 2:
        if texts.shape[1] != 1:
            raise WslabError(f"The table has {texts.shape[1]} columns; give the one with the text.")
        texts = np.asarray(texts)[:, 0]
    checked: list[Text] = []
    for text in as_list(texts.values() if isinstance(texts, Mapping) else texts):
        if isinstance(text, list | tuple) and all(isinstance(word, str) for word in text):
            checked.append(tuple(text))
        elif isinstance(text, str) or pd.isna(text) is True:
            checked.append(text if isinstance(text, str) else "")
        else:
            raise WslabError(f"{text!r:.40} is not a text; give a string, or a list of words.")
        check_characters("".join(checked[-1]))
    return checked


class TextModel(ABC):
    """The base of `LSA`, `Topics` and `WordSum`.

    A text is a string, which is cut as the model's `corpus` was, or a list of its words. Words that
    the model does not know are passed over: `left_out` lists them. `space` has the model's words,
    and `ws.score` takes it like any space. `metric` says how two texts' vectors are compared.
    """

    named_metrics: ClassVar[Mapping[str, Metric]] = metrics.METRICS

    def __init__(self, space: Space, corpus: Corpus | None, metric: str | Metric) -> None:
        metrics.look_up_metric(metric, self.named_metrics)
        self.space, self.corpus, self.metric = space, corpus, metric
        self._rows: dict[str, int] = {}

    def under(self, metric: str | Metric) -> Self:
        """The same model, comparing texts under another metric."""
        metrics.look_up_metric(metric, self.named_metrics)
        other = copy(self)
        other.metric = metric
        return other

    def vectors(self, texts: Iterable[Text]) -> Matrix:
        """A row for each text; all zeros for one with no known word."""
        return self.fold_in(self.tokens(texts))

    def similarities(self, texts: Iterable[Text], others: Iterable[Text] | None = None) -> Floats:
        """Of each text to each of the `others` (by default the same); NaN with no known word.

        A similarity is the cosine, or else minus the metric's distance.
        """
        a = self.compared(texts)
        return self._between(a, a if others is None else self.compared(others))

    def similarity(self, text: Text, other: Text) -> float:
        """Of two texts, each of which must have a known word. It warns of words that it lacks."""
        for which, each in (("first", text), ("second", other)):
            self.require_tokens(each, f"The {which} text")
        unknown = {lower(word): word for words in self.left_out([text, other]) for word in words}
        code = self.corpus.store.tokenising.language if self.corpus else language.ENGLISH
        stop_words = language.stop_words(code)
        if missed := [word for form, word in unknown.items() if form not in stop_words]:
            warn(f"The model lacks {display.some(missed)}, and compares the texts without.")
        return float(self.similarities([text], [other])[0, 0])

    def keywords(self, text: Text) -> pd.Series:
        """How well each known word of a text stands for it, the best first.

        The fit is the word's cosine with the text, or in `Topics` its probability there.
        """
        rows = self.require_tokens(text, "The text")
        distinct = np.unique(rows)
        fit = pd.Series(self.word_fit(distinct, rows), self.space.rows[distinct], name="fit")
        return fit.rename_axis("word").sort_values(ascending=False, kind="stable")

    def problems(self, texts: Iterable[Text]) -> list[str]:
        """For each text, why it has no vector; an empty string if it has one."""
        return [self._problem(words) for words in self.words_of(texts)]

    def _problem(self, words: list[str]) -> str:
        if not words:
            return "is empty"
        if any(self.row_of(word) >= 0 for word in words):
            return ""
        return f"has no word that the model knows ({display.some(words, 4)})"

    def left_out(self, texts: Iterable[Text]) -> list[list[str]]:
        """For each text, the words that add nothing to its vector."""
        return [[w for w in words if self.row_of(w) < 0] for words in self.words_of(texts)]

    def words_of(self, texts: Iterable[Text]) -> list[list[str]]:
        """Each text's words, cut as the model's own were."""
        given = as_texts(texts)
        tokenising = self.corpus.store.tokenising if self.corpus else None
        if tokenising and (callable(tokenising.tokeniser) or tokenising[2:] != Tokenising()[2:]):
            return [tokenising.cut(t) if isinstance(t, str) else list(t) for t in given]
        if not self._has_odd_words:
            return words_of(given)
        return [self._longest_known(t) if isinstance(t, str) else list(t) for t in given]

    @cached_property
    def _has_odd_words(self) -> bool:
        """Whether some rows, such as `ice-cream`, could not come from the default tokeniser."""
        rows = pl.Series(self.space.rows.tolist(), dtype=pl.String)
        return not rows.str.contains(rf"^{WORD}(/[A-Z]+)?$").all()

    def _longest_known(self, text: str) -> list[str]:
        """What stands between spaces, with or without its punctuation, or else its parts."""
        tokens = Tokenising("whitespace").cut(text)
        words = []
        for token, parts in zip(tokens, words_of(tokens), strict=True):
            forms = token, token.strip(EDGES.replace(".", "")), token.strip(EDGES)
            words += next(([form] for form in forms if self.row_of(form) >= 0), parts)
        return words

    @abstractmethod
    def fold_in(self, texts: Sequence[Numbers]) -> Matrix:
        """From each text's tokens, as rows of `space`."""

    @abstractmethod
    def word_fit(self, words: Numbers, text: Numbers) -> Floats:
        """The similarity of some words to a text."""

    def compared(self, texts: Iterable[Text]) -> Matrix:
        """The vectors, scaled as two texts are compared."""
        return self.vectors(texts)

    def paired(self, texts: Iterable[Text], others: Iterable[Text]) -> Floats:
        """The similarity of each text to its partner."""
        a, b, step = self.compared(texts), self.compared(others), 50
        blocks = (slice(first, first + step) for first in range(0, a.shape[0], step))
        return np.concatenate([self._between(a[rows], b[rows]).diagonal() for rows in blocks])

    def _between(self, a: Matrix, b: Matrix) -> Floats:
        rows, columns = (np.flatnonzero(arrays.row_sums(abs(m))) for m in (a, b))
        metric = metrics.look_up_metric(self.metric, self.named_metrics)
        distances = metrics.distances(a[rows], b[columns], metric)
        similarities = np.full((a.shape[0], b.shape[0]), np.nan)
        similarities[np.ix_(rows, columns)] = (self.metric == "cosine") - distances
        return similarities

    def require_tokens(self, text: Text, name: str) -> Numbers:
        if problem := self.problems([text])[0]:
            raise WslabError(f"{name} {problem}; write some common content words.")
        return self.tokens([text])[0]

    def row_of(self, word: str) -> int:
        if word not in self._rows:
            self._rows[word] = self.space.require_row(word) if word in self.space else -1
        return self._rows[word]

    def tokens(self, texts: Iterable[Text]) -> list[Numbers]:
        rows = (np.array([*map(self.row_of, words)], np.int64) for words in self.words_of(texts))
        return [of_text[of_text >= 0] for of_text in rows]

    def term_counts(self, texts: Sequence[Numbers]) -> Matrix:
        """A row of word counts for each text."""
        tokens = np.concatenate([np.zeros(0, np.int64), *texts])
        cells = np.ones(len(tokens)), tokens, starts_of(np.array([*map(len, texts)], np.int64))
        return arrays.canonical(sparse.csr_array(cells, (len(texts), len(self.space.rows))))

    def __repr__(self) -> str:
        words, dims = self.space.shape
        return f"<{type(self).__name__}: {words:,} words in {dims:,} dimensions>"

    def _repr_html_(self) -> str:
        facts = {
            "corpus": (self.space.record.get("corpus") or {}).get("name", ""),
            "made by": " → ".join(self.space.record["steps"]),
        }
        return display.card(repr(self).strip("<>"), facts)


class WordSum(TextModel):
    """A text's vector is the weighted sum of its words' rows, each first scaled to length 1.

    Parameters
    ----------
    space
        The words' vectors.
    weights
        Each word's weight; 1 for any that is not listed. By default a / (a + p), where p is the
        word's share of the corpus and a is 0.001, or 1 if the space has no frequencies.
    metric
        How two texts are compared: a metric's name, or a function.

    Examples
    --------
    >>> import numpy as np
    >>> import wslab as ws
    >>> from wslab import texts
    >>> space = ws.Space(np.array([[2, 0], [0, 5]]), ["owl", "bat"], ["hoots", "bites"])
    >>> texts.WordSum(space, {"bat": 0.5}).vectors(["An owl, a bat."])
    array([[1. , 0.5]])
    """

    def __init__(
        self,
        space: Space,
        weights: Mapping[str, float] | None = None,
        *,
        metric: str | Metric = "cosine",
    ) -> None:
        check_space(space)
        super().__init__(space, None, metric)
        factors = np.ones(len(space.rows))
        if weights is not None:
            for word, weight in weights.items():
                if word in space:
                    factors[space.require_row(word)] = weight
        elif space.frequencies is not None:
            tokens = (space.record.get("corpus") or {}).get("tokens") or space.frequencies.sum()
            factors = HALF_WEIGHT_AT / (HALF_WEIGHT_AT + space.frequencies / max(tokens, 1))
        if not np.isfinite(factors).all():
            raise WslabError("Some of the weights are not numbers; give each word a finite one.")
        self._terms = arrays.scale_rows(arrays.normalise(space.matrix), factors)

    def fold_in(self, texts: Sequence[Numbers]) -> Matrix:
        return arrays.canonical(self.term_counts(texts) @ self._terms)

    def word_fit(self, words: Numbers, text: Numbers) -> Floats:
        return 1 - metrics.cosine(self.space.matrix[words], self.fold_in([text]))[:, 0]
