"""Why is this word here? A similarity, taken apart into contexts and then into corpus lines."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from wslab import metrics
from wslab._base import arrays, display
from wslab._base.arrays import Floats
from wslab._base.errors import WslabError, suggestion, whole_number
from wslab._base.settings import name_of
from wslab._base.spelling import as_words
from wslab.corpus.concordance import quoted
from wslab.scoring.kinds.clustering import company
from wslab.scoring.result import Result
from wslab.spaces.space import Space


class Likeness(NamedTuple):
    """The part of a metric that two rows earn by sharing contexts: Σ term(a, b)."""

    name: str
    norm: int | None  # the rows are first scaled to length 1 under this norm
    term: Callable[[Floats, Floats, int], Floats]  # it is also told the number of columns
    note: str = ""


def _root(p: Floats, q: Floats, _: int) -> Floats:
    return np.sqrt(p * q)


def _log_likelihood(p: Floats, q: Floats, columns: int) -> Floats:
    kept, floor = 1 - metrics.KL_SMOOTHING, metrics.KL_SMOOTHING / columns
    return kept * p * np.log1p(kept * q / floor)


LIKENESSES = {
    "cosine": Likeness("cosine", 2, lambda a, b, _: a * b),
    "euclidean": Likeness(
        "dot product", None, lambda a, b, _: a * b,
        "The squared distance is the two squared lengths less twice this, so lengths count too.",
    ),
    "cityblock": Likeness(
        "overlap", None, lambda a, b, _: np.minimum(abs(a), abs(b)) * (a * b > 0),
        "The distance is the two rows' total weight less twice this, so the totals count too.",
    ),
    "hellinger": Likeness("affinity Σ√(pq)", 1, _root, "The distance is 2 less twice this."),
    "bhattacharyya": Likeness("affinity Σ√(pq)", 1, _root, "The distance is minus its logarithm."),
    "kl": Likeness(
        "divergence saved", 1, _log_likelihood,
        "This is how far the divergence lies below what it would be with no shared context.",
    ),
}  # fmt: skip


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """What `explain` returns.

    `similarity` is the mean over the `others` of the `measure`: the cosine, or another metric's
    counterpart. `contexts` has every context that contributes, the largest first. Its
    `contribution` sums to `similarity` and its `share` to 1, and `partner` is the other word that
    it contributes most to. `note` says how to read the numbers.
    """

    word: str
    others: list[str]
    measure: str
    similarity: float
    contexts: pd.DataFrame
    note: str
    _space: Space = field(repr=False)
    _placing: str
    _named: str  # the measure, and the metric that judged if that is another

    def lines(
        self, context: str | None = None, word: str | None = None, n: int | None = 5
    ) -> pd.DataFrame:
        """A seeded sample of the lines that were counted in one cell, as a concordance.

        The cell is by default that of the explained word and its strongest context. `n=None` gives
        all lines, and `attrs["matches"]` is their number.
        """
        space = self._space
        if space.origin.lines is None:
            raise WslabError(
                "This space was not counted from a corpus, so it has no lines; "
                "make one with ws.count or a recipe."
            )
        if context is None:
            if self.contexts.empty:
                raise WslabError("These words share no context; try a wider window or more text.")
            context = self.contexts["context"].iloc[0]
        if not isinstance(context, Hashable) or context not in space.columns:
            hint = suggestion(str(context), self.contexts["context"], "choose one from .contexts")
            raise WslabError(f"The space has no context {context!r}; {hint}")
        word = space.rows[space.require_row(word or self.word)]
        return space.origin.lines(word, str(context), None if n is None else whole_number(n, "n"))

    def __repr__(self) -> str:
        top = display.some(list(self.contexts["context"]), 5) or "no context"
        return f"<Explanation of {self.word}: {self._named} {self.similarity:.3g}, from {top}>"

    def _repr_html_(self) -> str:
        mean = "mean " * (len(self.others) > 1)
        facts = {
            "in the clustering": self._placing,
            mean + self._named: f"{self.similarity:.3g}, from {len(self.contexts):,} contexts",
            "note": self.note,
        }
        title = f"Why is {self.word} near {display.some(self.others, 8)}?"
        return display.card(title, facts) + (self._evidence(6) if len(self.contexts) else "")

    def _evidence(self, n: int) -> str:
        """The strongest contexts, each with a line for the word and one for its partner."""
        rows = []
        for context, share, partner in self.contexts[["context", "share", "partner"]][:n].values:
            quotes = (self._quote(context, word) for word in (self.word, partner) if word)
            rows.append((f"<b>{escape(str(context))}</b>", f"{share:.1%}", "<br>".join(quotes)))
        if len(rest := self.contexts["share"][n:]):
            rows.append((f"{len(rest):,}&nbsp;more", f"{rest.sum():.1%}", ""))
        heading = "a line for each word (number of such lines)" if self._space.origin.lines else ""
        return display.html_table(pd.DataFrame(rows, columns=["context", "share", heading]))

    def _quote(self, context: str, word: str) -> str:
        if self._space.origin.lines is None:
            return ""
        try:
            lines = self.lines(context, word, 1)
        except WslabError as error:  # a kind of context that cannot be traced says why
            return escape(str(error))
        if lines.empty:
            return f"no line for {escape(word)}"
        line, matches = lines.iloc[0][["left", "word", "right"]], lines.attrs.get("matches", 1)
        return f'{quoted(*line)} <span style="opacity:.6">({matches:,})</span>'


def explain(
    source: Result | Space, word: str, other: str | Iterable[str] | None = None
) -> Explanation:
    """The contexts that make a word similar to others, and the corpus lines behind them.

    A cosine is a sum over contexts. For another metric, the part that shared contexts earn is taken
    apart, as the explanation's `note` says. An SVD is traced back to the original contexts.

    Parameters
    ----------
    source
        A result or a space. It remembers its corpus, its kind of context and its metric.
    word
        The word to explain.
    other
        A word or several. By default the rest of the word's cluster; where there are no clusters,
        or it is alone in one, its nearest neighbour.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["An owl sleeps.", "The bat sleeps."])
    >>> why = ws.explain(ws.count(toy, ws.Window(1)), "owl", "bat")
    >>> why
    <Explanation of owl: cosine 0.5, from sleeps>
    >>> why.contexts
      context  contribution  share partner
    0  sleeps           0.5    1.0     bat
    """
    space = source.model if isinstance(source, Result) else source
    if not isinstance(space, Space):
        raise WslabError(
            f"{space!r:.60} has no contexts to explain by; give a space, or a space's result."
        )
    if not isinstance(word, str):
        raise WslabError(f"{word!r:.60} is not a word; call explain(result, word, other).")
    metric = source.options.metric if isinstance(source, Result) else space.metric
    word = space.rows[space.require_row(word)]
    placing, others = "", [] if other is None else as_words(other)
    if isinstance(source, Result) and source.clusters:
        placing, companions = company(
            source.items, source.items["word"].map(space.row_label) == word
        )
        others = companions if other is None else others
        if all(each in source.clusters.model for each in [word, *others]):
            space = source.clusters.model  # after CLUTO's preprocessing
    if other is None and not others:
        others = list(space.neighbours(word, 1, metric)["word"])
    others = list(dict.fromkeys(space.rows[space.require_row(each)] for each in others))
    if not others:
        raise WslabError(f"There is no word to compare {word!r} with; name one, or count more.")

    # This also refuses an unknown metric, and weights that the metric cannot take.
    distance = space.distances([word], others, metric).to_numpy().mean()
    name = next((k for k, function in metrics.METRICS.items() if metric in (k, function)), "")
    likeness = LIKENESSES.get(name, LIKENESSES["cosine"])
    named, notes = likeness.name, [likeness.note]
    if name not in LIKENESSES:
        named += f" (not {name or name_of(metric)})"
        notes.append(
            f"{name or name_of(metric)} cannot be taken apart by context, so these are the "
            f"contexts of the cosine, which may not be why its distance is {distance:.3g}."
        )
    columns, terms = _terms(space, word, others, likeness)
    if space.origin.unreduced is not None:
        traced = _before_reduction(space, word, others, likeness)
        space = space.origin.unreduced
        if traced is None:
            notes.append(
                f"The reduction cannot be traced back, so this is the {likeness.name} before it; "
                f"after it, that is {terms.mean(axis=0).sum():.3g}."
            )
        else:
            notes.append(
                f"The space is reduced, so a context of {word} can count without being shared, "
                "and can count against."
            )
        columns, terms = traced or _terms(space, word, others, likeness)

    contribution = terms.mean(axis=0)
    total = float(contribution.sum())
    has_context = arrays.dense(_rows(space, others)[:, columns]) != 0
    partners = np.array(others, object)[np.where(has_context, terms, -np.inf).argmax(axis=0)]
    table = display.Table(
        {
            "context": space.columns[columns].tolist(),
            "contribution": contribution,
            "share": contribution / (total or np.nan),
            "partner": np.where(has_context.any(axis=0), partners, ""),
        }
    )[contribution != 0]
    table = table.sort_values("contribution", ascending=False, kind="stable", ignore_index=True)
    note = " ".join(filter(None, notes))
    return Explanation(word, others, likeness.name, total, table, note, space, placing, named)


def _rows(space: Space, words: list[str]) -> arrays.Matrix:
    return space.matrix_of(words).astype(float)


def _terms(
    space: Space, word: str, others: list[str], likeness: Likeness
) -> tuple[np.ndarray, Floats]:
    """The word's columns, and what each adds to its likeness to each of the others."""
    rows = _rows(space, [word, *others])
    rows = arrays.normalise(rows, likeness.norm) if likeness.norm else rows
    columns = np.flatnonzero(arrays.dense(rows[[0]]))
    arrays.check_fits(len(others), len(columns), "This explanation", "compare with fewer words")
    cells = arrays.dense(rows[:, columns])
    return columns, likeness.term(cells[:1], cells[1:], space.shape[1])


def _before_reduction(
    space: Space, word: str, others: list[str], likeness: Likeness
) -> tuple[np.ndarray, Floats] | None:
    """As `_terms`, over the original contexts, if the reduced row is the sum of their images."""
    _, before, project = space.origin
    if before is None or project is None or likeness.name not in ("cosine", "dot product"):
        return None
    row = arrays.dense(_rows(before, [word]))[0]
    columns = np.flatnonzero(row)
    one_context_each = (row[columns], columns, np.arange(len(columns) + 1))
    images = arrays.dense(
        project(sparse.csr_array(one_context_each, shape=(len(columns), len(row))))
    )
    word_row, other_rows = (arrays.dense(_rows(space, words)) for words in ([word], others))
    length = np.linalg.norm(word_row)
    if np.linalg.norm(images.sum(axis=0, dtype=float) - word_row) > 1e-4 * length:
        return None
    if likeness.norm:
        other_rows = arrays.normalise(other_rows) / length
    return columns, other_rows @ images.T
