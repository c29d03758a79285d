"""Any word space as a model of texts."""

from collections.abc import Mapping, Sequence

import numpy as np

from wslab import metrics
from wslab._base import arrays
from wslab._base.arrays import Floats, Matrix, Numbers
from wslab._base.errors import WslabError
from wslab.metrics import Metric
from wslab.spaces.space import Space, check_space
from wslab.texts.model import TextModel

HALF_WEIGHT_AT = 1e-3  # share of all tokens (Arora, Liang & Ma 2017)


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
