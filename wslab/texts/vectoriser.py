"""Texts as features for scikit-learn."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from wslab._base import arrays
from wslab._base.arrays import Matrix
from wslab._base.errors import WslabError
from wslab.corpus.loading import load_corpus
from wslab.counting.window import Window
from wslab.recipe import Recipe
from wslab.spaces.reduction import Reduction
from wslab.spaces.space import Space
from wslab.texts.model import Text, WordSum, words_of

USUAL = Recipe(
    context=Window(10), dims=10_000, min_count=2, reduction=Reduction("svd", 100, power=0.5)
)


class TextVectoriser(TransformerMixin, BaseEstimator):
    """A scikit-learn transformer: each text becomes its `WordSum`, scaled to length 1.

    A text with no known word becomes zeros; `model_.problems(texts)` finds such texts.

    Parameters
    ----------
    source : Space or Recipe, optional
        A finished space, or a recipe that `fit` builds on the training texts alone. By default
        PPMI at ±10 in up to 100 dimensions.

    Examples
    --------
    >>> import numpy as np
    >>> import wslab as ws
    >>> from wslab import texts
    >>> space = ws.Space(np.array([[2, 0], [0, 5]]), ["owl", "bat"], ["hoots", "bites"])
    >>> texts.TextVectoriser(space).fit_transform(["An owl.", "A bat.", "A cow."])
    array([[1., 0.],
           [0., 1.],
           [0., 0.]])
    """

    def __init__(self, source: Any = None) -> None:
        self.source = source

    def fit(self, X: Iterable[Text], y: object = None) -> Self:
        """Build the space on the training texts, unless `source` is a finished one."""
        space = self.source
        if not isinstance(space, Space):
            corpus, recipe = load_corpus(words_of(X)), self.source
            if recipe is None:
                room = int((corpus.vocabulary >= USUAL.min_count).sum())
                recipe = USUAL.vary(rank=max(1, min(100, room)))
            if not hasattr(recipe, "build"):
                raise WslabError(f"{recipe!r:.60} is neither a space nor a recipe; give one.")
            space = recipe.build(corpus)
        # Without its ties to the corpus, a fitted pipeline can be stored and sent to workers.
        self.model_ = WordSum(space.copy_with(origin=None))
        return self

    def transform(self, X: Iterable[Text]) -> Matrix:
        """A row of length 1 for each text; zeros for one with no known word."""
        check_is_fitted(self)
        return arrays.normalise(self.model_.vectors(X))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        """The labels of the space's columns."""
        check_is_fitted(self)
        return np.asarray(self.model_.space.columns, object)
