"""Several spaces side by side, each scaled so that no one of them drowns the others."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from wslab._base import arrays
from wslab._base.errors import WslabError
from wslab._base.settings import name_of
from wslab._base.spelling import as_list, as_words
from wslab.clustering.cluster import choose_method
from wslab.corpus.corpus import Corpus
from wslab.metrics import Metric, look_up_metric
from wslab.model import Model
from wslab.spaces.space import Origin, Space

LARGEST_P = 20  # beyond it the powers of raw counts overflow


@dataclass(frozen=True, init=False, repr=False)
class Joined(Model):
    """The rows of several recipes, each scaled to an Lp norm of 1 and put end to end.

    A word is missing only if every part misses it. The column `2: hoots` is the second part's
    `hoots`. `vary` passes a setting on to each part that has it.

    Parameters
    ----------
    *recipes : Model
        The parts: any models. Their own metrics and clustering settings are not used.
    p
        The norm. Under 2, a part with few contexts counts for more in a cosine.
    weights
        A factor for each part, applied after the norm.
    metric, method, prune, idf
        As in `Recipe`.

    Examples
    --------
    >>> import wslab as ws
    >>> sides = [ws.Recipe(context=ws.Window(1, side), dims=1) for side in ("left", "right")]
    >>> ws.Joined(*sides).build(ws.Corpus.from_texts(["a owl", "bat a"]), ["owl", "bat"]).to_frame()
         1: a  2: a
    owl   1.0   0.0
    bat   0.0   1.0
    """

    recipes: tuple[Model, ...]
    p: float = 1.5
    weights: tuple[float, ...] | None = None
    metric: str | Metric = "cosine"
    method: str | None = None
    prune: bool = False
    idf: bool = False

    def __init__(
        self,
        *recipes: Model,
        p: float = 1.5,
        weights: Iterable[float] | None = None,
        metric: str | Metric = "cosine",
        method: str | None = None,
        prune: bool = False,
        idf: bool = False,
    ) -> None:
        if not recipes:
            raise WslabError("There is nothing to join; give one recipe or more.")
        if others := [recipe for recipe in recipes if not isinstance(recipe, Model)]:
            raise WslabError(
                f"{others[0]!r:.60} is not a model; give each part as an argument of its own, "
                "as in ws.Joined(ws.Recipe(), ws.Recipe().vary(window=10))."
            )
        if not isinstance(p, Real) or not 1 <= float(p) <= LARGEST_P:
            raise WslabError(f"The norm p must be a number from 1 to {LARGEST_P}, not {p!r}.")
        look_up_metric(metric)
        choose_method(method, metric)
        if weights is not None:
            given = as_list(weights)
            weights = tuple(
                float(w) for w in given if isinstance(w, Real) and 0 <= float(w) < np.inf
            )
            if not (len(weights) == len(given) == len(recipes) and any(weights)):
                raise WslabError(
                    f"The weights {given!r:.60} do not fit {len(recipes)} parts; "
                    "give each part a number, 0 or more, and not all 0."
                )
        self.set_fields(recipes=recipes, p=float(p), weights=weights)
        self.set_fields(metric=metric, method=method, prune=prune, idf=idf)

    def parts_of(self) -> tuple[Model, ...]:
        return self.recipes

    def settings(self) -> dict[str, Any]:
        of_parts: dict[str, Any] = {}
        for part in self.recipes:
            for name, value in part.settings().items():
                of_parts[name] = value if of_parts.get(name, value) == value else ...
        return self.fields() | of_parts | self.fields()

    def choices(self) -> dict[str, dict[str, Any]]:
        of_parts = {k: v for part in self.recipes for k, v in part.choices().items()}
        return of_parts | {"p": {f"{p:g}": p for p in (1.0, 1.5, 2.0)}}

    def with_fields(self, **values: Any) -> Self:
        values = self.fields() | values
        return type(self)(*as_list(values.pop("recipes")), **values)

    def with_parts_varied(self, changes: Mapping[str, Any]) -> Self:
        # A new context comes first, as it brings settings of its own.
        joined = self
        for settings in ({k: v for k, v in changes.items() if k == "context"}, changes):
            Model.with_parts_varied(joined, settings)
            own = ({k: v for k, v in settings.items() if k in p.settings()} for p in joined.recipes)
            parts = [part.vary(**some) for part, some in zip(joined.recipes, own, strict=True)]
            joined = joined.with_fields(recipes=parts)
        return joined

    def searchable(self, corpus: Corpus) -> list[str]:
        return self.recipes[0].searchable(corpus)

    def with_word(self, corpus: Corpus, words: list[str], word: str) -> Space:
        # Built together, since parts in different units may each find the word under another label.
        return self.build(corpus, [*words, word])

    def build(self, corpus: Corpus, targets: Iterable[str] | None = None) -> Space:
        words = None if targets is None else as_words(targets)
        parts = [recipe.vectors(corpus, words) for recipe in self.recipes]
        places, aliases = _aligned(parts, words)
        rows = np.array(list(places.values()), np.int64).reshape(len(places), len(parts)).T
        blocks, frequencies = [], np.zeros(len(places), np.int64)
        for part, at, weight in zip(parts, rows, self.weights or [1] * len(parts), strict=True):
            present = np.flatnonzero(at >= 0)
            cells = np.full(len(present), float(weight)), (present, at[present])
            choice = sparse.csr_array(cells, shape=(len(places), len(part.rows)))
            blocks.append(sparse.csr_array(choice @ arrays.normalise(part.matrix, self.p)))
            if part.frequencies is not None:
                frequencies[present] = np.maximum(
                    frequencies[present], part.frequencies[at[present]]
                )
        matrix = sparse.hstack(blocks, format="csr")
        columns = [f"{i}: " + part.columns.to_numpy(object) for i, part in enumerate(parts, 1)]
        steps = " | ".join(" → ".join(part.record["steps"]) for part in parts)
        sources = [part.record["corpus"] for part in parts]
        used = dict.fromkeys(str(s["annotation"]) for s in sources if s.get("annotation"))
        return Space(
            matrix if any(sparse.issparse(part.matrix) for part in parts) else matrix.toarray(),
            list(places),
            np.concatenate(columns),
            frequencies=frequencies,
            record={
                "corpus": sources[0] | ({"annotation": "; ".join(used)} if used else {}),
                "steps": [f"join({steps}, p={self.p:g})"],
                "recipe": self.description(),
                "axes": "".join(part.axes for part in parts),
                "has_targets": words is not None,
            },
            aliases=parts[0].aliases if words is None else aliases,
            metric=self.metric,
            origin=Origin(partial(_lines, parts)),
        )

    @property
    def unit(self) -> str | None:
        """The first part's unit, in which a task's candidates are listed."""
        return getattr(self.recipes[0], "unit", None)

    def __repr__(self) -> str:
        arguments = [*map(repr, self.recipes), f"p={self.p:g}"]
        for field in fields(self)[2:]:
            if (value := getattr(self, field.name)) != field.default:
                arguments.append(
                    f"{field.name}={name_of(value) if callable(value) else repr(value)}"
                )
        return f"ws.Joined({', '.join(arguments)})"


def _aligned(
    parts: Sequence[Space], words: list[str] | None
) -> tuple[dict[str, list[int]], dict[str, str]]:
    """Each label's row in each part (-1 for none), and the label of each word that differs."""
    if words is None:  # the first part's, and then those that no earlier part can look up
        words = [
            word
            for i, part in enumerate(parts)
            for word in part.rows
            if all(earlier.find_row(word) is None for earlier in parts[:i])
        ]
    places, aliases = {}, {}
    for word in words:
        rows = [-1 if (row := part.find_row(word)) is None else row for part in parts]
        labels = {part.rows[row] for part, row in zip(parts, rows, strict=True) if row >= 0}
        # Parts in different units disagree on a label, and `owl` and `owls` must then stay apart.
        label = labels.pop() if len(labels) == 1 else word
        places[label] = rows
        if label != word:
            aliases[word] = label
    return places, aliases


def _lines(parts: Sequence[Space], word: str, column: str, n: int | None) -> pd.DataFrame:
    number, _, context = column.partition(": ")
    part = parts[int(number) - 1]
    if part.origin.lines is None:
        raise WslabError(
            f"Part {number} is reduced or trained, so {context} has no lines; "
            "explain that part by itself."
        )
    return part.origin.lines(part.row_label(word), context, n)
