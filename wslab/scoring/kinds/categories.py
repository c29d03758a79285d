"""Categorisation by the nearest centre, with each word left out of its own."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from wslab import metrics
from wslab._base import arrays
from wslab._base.arrays import Floats, Matrix
from wslab._base.errors import WslabError
from wslab._base.products import dot
from wslab.metrics import Metric
from wslab.scoring.kinds.kind import Kind, Options, Outcome, Scorable, nearer
from wslab.scoring.kinds.pictures import Bars, Picture
from wslab.spaces.space import Space


class Categories(Kind):
    """A model with no vectors has no centres: the mean distance to the members stands in."""

    columns = ("word", "category")
    word_columns = "word"

    def checked(self, table: pd.DataFrame) -> pd.DataFrame:
        if table["category"].nunique() < 2:
            raise WslabError("There is only one category; give at least two.")
        return table.drop_duplicates(["word", "category"])

    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        covered = np.array([word in model for word in table["word"]])
        items = table.assign(nearest="", correct=False, covered=covered)
        if not covered.any():
            return Outcome(items)
        words = list(table["word"][covered])
        category_ids, names = pd.factorize(table["category"][covered].to_numpy())
        members = np.eye(len(names))[category_ids]
        if isinstance(model, Space):
            vectors = model.matrix_of(words).astype(float)
            distances = _to_centres(vectors, members, category_ids, options.metric)
        else:
            between = np.asarray(model.distances(words, words, options.metric), float).copy()
            np.fill_diagonal(between, 0)
            sums = pd.DataFrame(between.T).groupby(category_ids).sum().to_numpy().T
            distances = sums / np.maximum(members.sum(axis=0) - members, 1)

        own = distances[np.arange(len(words)), category_ids]
        to_category = np.where(members.sum(axis=0)[category_ids] > 1, own, np.inf)
        # A word listed under several categories is not wrong to be near another of its own.
        is_member = pd.DataFrame(members).groupby(words).transform("max").to_numpy() > 0
        to_rivals = np.where(is_member, np.inf, distances)
        correct = nearer(to_category, to_rivals.min(axis=1))
        items.loc[covered, "correct"] = correct
        nearest = np.where(correct, category_ids, to_rivals.argmin(axis=1))
        items.loc[covered, "nearest"] = names[nearest]
        return Outcome(items)

    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        return {"accuracy": 1 / max(1, items["category"].nunique())}, "one over the categories"

    def picture(self, outcome: Outcome, view: str | None) -> Picture:
        right = outcome.items["correct"].astype(float).rename("accuracy")
        accuracy = right.groupby(outcome.items["category"]).mean().sort_values(ascending=False)
        if len(accuracy) <= 20:
            return Bars(accuracy)
        title = f"The ten best and ten worst of {len(accuracy)} categories"
        return Bars(pd.concat([accuracy.head(10), accuracy.tail(10)]), title)


def _to_centres(
    vectors: Matrix, members: Floats, category_ids: NDArray[np.intp], metric: str | Metric
) -> Floats:
    sizes = members.sum(axis=0)
    sums = arrays.canonical(sparse.csr_array(members.T) @ vectors)
    distances = metrics.distances(vectors, arrays.scale_rows(sums, 1 / sizes), metric)
    rows = np.arange(len(category_ids))
    if metric in ("cosine", "euclidean"):
        # With s the category's sum, the centre is (s - x) / (n - 1), and dot products suffice.
        xx, ss = (arrays.row_sums(arrays.apply(np.square, m)) for m in (vectors, sums))
        xs = dot(vectors, sums)[rows, category_ids]
        others = np.maximum(sizes[category_ids] - 1, 1)
        xc, cc = (xs - xx) / others, np.maximum(ss[category_ids] - 2 * xs + xx, 0) / others**2
        if metric == "cosine":
            distances[rows, category_ids] = 1 - xc * arrays.inverse(np.sqrt(xx * cc))
        else:
            distances[rows, category_ids] = np.sqrt(np.maximum(xx + cc - 2 * xc, 0))
        return distances
    for row in np.flatnonzero(sizes[category_ids] > 1):
        own, vector = category_ids[row], arrays.dense(vectors[row : row + 1])
        centre = (arrays.dense(sums[own : own + 1]) - vector) / (sizes[own] - 1)
        distances[row, own] = metrics.distances(vector, centre, metric)[0, 0]
    return distances
