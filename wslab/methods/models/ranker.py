"""A ranker for free association, which weighs first- and second-order evidence together."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import logsumexp, softmax

from wslab._base.arrays import Floats, Numbers
from wslab._base.errors import WslabError, check_name
from wslab._base.parallel import progress
from wslab._base.spelling import as_list
from wslab.corpus.corpus import UNITS, Corpus
from wslab.counting.count import looked_up
from wslab.methods.models.first_order import WordPairs
from wslab.model import Model
from wslab.scoring.datasets.catalogue import TaskSource, load_task
from wslab.spaces.space import Space

AMONG = 10_000  # commonest words, whose chances add up to 1
CUES_AT_ONCE = 100
RIVALS = 400  # a fit meets so many of a cue's likeliest rivals, and a sample of as many others
ASSOCIATION = ("association-discrimination", "association-correlation", "association-prediction")


@dataclass(frozen=True, repr=False)
class Ranker(Model):
    """The chance that a word is the response to a cue: a softmax over weighted evidence.

    Each part gives two pieces of evidence. One is its value: for a `FirstOrder` ln(1 + score), or
    0 for a negative score, and for any other model the cosine. The other is minus the log of that
    value's rank among the 10,000 commonest words. The last piece is the word's log frequency.
    The chances of those 10,000 add up to 1, and a rarer word gets one on the same scale.

    Parameters
    ----------
    parts
        Any models. All count in the ranker's `unit`.
    weights
        One for each piece of evidence, in that order. `fit` finds them.
    power
        The similarity is the chance to this power.
    unit
        `"word"`, `"lemma"` or `"lemma/tag"`; by default the corpus's own.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["salt and pepper", "salt and pepper", "cup of tea"])
    >>> ranker = ws.Ranker([ws.FirstOrder()], weights=[1, 0, 0])
    >>> list(ranker.neighbours(toy, "pepper", 2)["word"])
    ['and', 'salt']
    """

    parts: tuple[Model, ...]
    _: KW_ONLY
    weights: tuple[float, ...] | None = None
    power: float = 0.5
    unit: str | None = None

    resamples = False

    def __post_init__(self) -> None:
        parts = tuple(self.parts) if isinstance(self.parts, list | tuple) else ()
        if not parts or not all(isinstance(part, Model) for part in parts):
            raise WslabError("Give a list of parts, as in ws.Ranker([ws.FirstOrder(), recipe]).")
        check_name(self.unit or "word", UNITS, "unit")
        if units := {getattr(part, "unit", None) for part in parts} - {None, self.unit}:
            raise WslabError(f"A part counts by {units.pop()}; give the unit to the ranker alone.")
        if not isinstance(self.power, Real) or not 0 < self.power <= 1:
            raise WslabError(f"The power must be above 0 and at most 1, not {self.power!r}.")
        self.set_fields(parts=parts)
        if self.weights is not None:
            weights = as_list(self.weights)
            numbers = [float(w) for w in weights if isinstance(w, Real) and np.isfinite(w)]
            if not len(numbers) == len(weights) == 2 * len(parts) + 1:
                raise WslabError(f"Give {2 * len(parts) + 1} numbers as weights, or call fit.")
            self.set_fields(weights=tuple(numbers))

    def parts_of(self) -> tuple[Model, ...]:
        return self.parts

    def with_fields(self, **values: Any) -> Self:
        if values.get("parts", self.parts) != self.parts:
            values.setdefault("weights", None)  # new parts need new weights
        return super().with_fields(**values)

    def vectors(self, corpus: Corpus, targets: Iterable[str] | None = None) -> Space:
        """A word's row is the chance of each of the commonest words as its response."""
        built, corpus = self.build(corpus), self.in_units(corpus)
        ids, labels, aliases = looked_up(corpus.view, built.rows if targets is None else targets)
        chances = built.chances(labels[ids >= 0], built.rows[:AMONG]).reindex(labels, fill_value=0)
        return Space(
            chances.to_numpy(), labels, chances.columns, record=built.record, aliases=aliases
        )

    def fit(self, corpus: Corpus, tasks: TaskSource | Iterable[TaskSource] = ASSOCIATION) -> Self:
        """A copy with the weights under which the tasks' training responses are likeliest.

        A task needs the columns cue, response and part. RANDOM pairs are not used, nor is a cue
        that any task has in its test part. To save memory, a response meets its cue's 400 nearest
        rivals and a weighted sample of 400 others.
        """
        from scipy.optimize import minimize

        model = Responses(self, corpus)
        pairs = _training_pairs(tasks if isinstance(tasks, list | tuple) else [tasks], model)
        rivals, log_counts = map(np.stack, zip(*_rivals(model, pairs), strict=True))
        rivals -= rivals[:, :1]  # the response comes first
        spread = rivals.std(axis=(0, 1)) + 1e-9
        rivals /= spread

        def loss(weights: Floats) -> tuple[float, Floats]:
            scores = rivals @ weights.astype(np.float32) + log_counts
            slope = softmax(scores, axis=1).ravel() @ rivals.reshape(-1, len(weights))
            # A standard normal prior keeps the weights finite where the evidence is perfect.
            value = logsumexp(scores, axis=1).sum(dtype=float) + weights @ weights / 2
            return value, slope + weights

        best = minimize(loss, np.zeros(len(spread)), jac=True, method="L-BFGS-B")
        return replace(self, weights=tuple((best.x / spread).round(3).tolist()))

    def build(self, corpus: Corpus, targets: Iterable[str] | None = None) -> "Responses":
        if self.weights is None:
            raise WslabError("This ranker has no weights yet; get them with ranker.fit(corpus).")
        return Responses(self, corpus)

    def nearest(self, corpus: Corpus, word: str, n: int, common: list[str]) -> pd.DataFrame:
        own = self.in_units(corpus).label(word)
        chances = self.build(corpus).chances([word], [other for other in common if other != own])
        top = chances.iloc[0].nlargest(n)
        return pd.DataFrame({"word": top.index.tolist(), "chance": top.to_numpy()})


class Responses(WordPairs):
    """What `Ranker.build` returns."""

    def __init__(self, ranker: Ranker, corpus: Corpus) -> None:
        super().__init__(ranker, corpus, ["rank"])
        self._ranker = ranker

    def chances(self, cues: Iterable[str], candidates: Iterable[str] | None = None) -> pd.DataFrame:
        """Each candidate's chance after each cue. Those of the commonest words add up to 1."""
        return self.table(self._chances, cues, candidates, CUES_AT_ONCE)

    def _chances(self, cues: Numbers, candidates: Numbers) -> Floats:
        evidence, wanted = self.evidence(cues, candidates)
        scores = np.tensordot(np.array(self._ranker.weights, np.float32), evidence, 1).astype(float)
        others = cues[:, None] != np.arange(min(AMONG, len(self.rows)))
        total = logsumexp(scores[:, : others.shape[1]], axis=1, b=others, keepdims=True)
        return np.exp(np.minimum(scores[:, wanted] - total, 0))

    def distances(
        self, words: Iterable[str], candidates: Iterable[str] | None = None, metric: Any = None
    ) -> pd.DataFrame:
        """1 - chance ** power. `metric` is unused."""
        return 1 - self.chances(words, candidates) ** self._ranker.power

    def evidence(self, cues: Numbers, candidates: Numbers) -> tuple[NDArray[Any], Numbers]:
        """Evidence by cue by word, the commonest words first; and where the candidates are in it.

        Cues and candidates are given by their places in `rows`.
        """
        parts, n = self._ranker.parts, min(AMONG, len(self.rows))
        places = pd.Index(np.r_[:n, candidates]).unique()
        words = self.vocabulary.iloc[places]
        evidence = np.empty((2 * len(parts) + 1, len(cues), len(words)), np.float32)
        rivals = n + (np.arange(len(words)) >= n)  # a rare word comes on top of the commonest
        for i, part in enumerate(parts):
            evidence[2 * i] = part.evidence(
                self.corpus, self.rows[cues].tolist(), words.index.tolist(), AMONG
            )
            for row, values in enumerate(evidence[2 * i]):
                # A tie takes the last of its places, so a pair never seen ranks far down.
                beaten = np.searchsorted(np.sort(values[:n]), values)
                evidence[2 * i + 1, row] = -np.log(rivals - beaten)
        evidence[-1] = np.log(words.to_numpy() / self.corpus.size)
        return evidence, places.get_indexer(pd.Index(candidates))

    def __repr__(self) -> str:
        return f"<Responses in {self.corpus.name}>"


def _rivals(model: Responses, pairs: Numbers) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """The evidence for each response and its rivals, and the log of how many each stands for."""
    random = np.random.default_rng(0)
    for first in progress(range(0, len(pairs), CUES_AT_ONCE), doing="Fitting the ranker"):
        cues, responses = pairs[first : first + CUES_AT_ONCE].T
        evidence, places = model.evidence(cues, responses)
        for row, (cue, place) in enumerate(zip(cues, places, strict=True)):
            order = np.argsort(-evidence[1::2, row, :AMONG].max(axis=0), kind="stable")
            met = np.r_[place, order[:RIVALS], random.permutation(order[RIVALS:])[:RIVALS]]
            counts = np.zeros(len(met), np.float32)
            counts[1 + RIVALS :] = np.log(max(1, len(order[RIVALS:]) / RIVALS))
            counts[1:][(met[1:] == place) | (met[1:] == cue)] = -np.inf
            yield evidence[:, row, met].T, counts


def _training_pairs(tasks: Iterable[Any], model: Responses) -> Numbers:
    """A row for each pair of a cue and a response, as places in the model's words."""
    tables = [load_task(task).table for task in tasks]
    if not tables or not all({"cue", "response", "part"} <= set(table) for table in tables):
        raise WslabError("A ranker is fitted on tasks with the columns cue, response and part.")
    items = pd.concat(tables, ignore_index=True)
    for column in ("cue", "response"):
        known = [word for word in set(items[column]) if word in model]
        items[column] = items[column].map(dict(zip(known, model.places(known), strict=True)))
    tested = items["cue"].isin(items["cue"][items["part"] == "test"])
    wanted = ~tested & (items["cue"] != items["response"]) & (items.get("type", "") != "RANDOM")
    pairs = items.loc[wanted, ["cue", "response"]].dropna().drop_duplicates()
    if pairs.empty:
        raise WslabError("The corpus has no training pair of these tasks; use more text or pairs.")
    return pairs.to_numpy(np.int64)
