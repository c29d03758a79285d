"""What a test of texts returns."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from wslab._base import display
from wslab.scoring.stats.estimate import Estimate


@dataclass(frozen=True, eq=False)
class TextResult:
    """A model's score on a test of texts.

    Attributes
    ----------
    summary : dict
        The scores, the headline first, and `coverage`: the share of texts that could be judged.
    items : pandas.DataFrame
        The score of each article, category, text or pair.
    missing : dict
        For each text that could not be judged, why not.
    rule : str
        What such a text does to the score.
    in_training : int
        How many of the texts the model was trained on, as far as it knows: see `leave_out`.
    details : dict
    record : dict
        How the model was made, as plain JSON.
    """

    test: str
    summary: dict[str, float]
    items: pd.DataFrame
    missing: dict[str, str]
    rule: str
    in_training: int
    record: dict[str, Any]
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def measure(self) -> str:
        return next(iter(self.summary))

    def estimate(self) -> Estimate:
        """The headline score with its interval."""
        if self.measure == "pearson":
            pairs = self.items.dropna(subset="similarity")
            return Estimate.bootstrap(pearson, pairs["score"], pairs["similarity"], of="pairs")
        return Estimate.mean(self.items[self.measure], "items")

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {value:.3f}" for name, value in self.summary.items())
        seen = f"; {self.in_training} texts were trained on" if self.in_training else ""
        return f"<{self.test}: {scores}{seen}>"

    def _repr_html_(self) -> str:
        facts = {name: f"{value:.3f}" for name, value in self.summary.items()}
        if self.missing:
            causes = np.array(list(self.missing.values()))
            names = pd.Series(list(self.missing)).groupby(causes, sort=False)
            told = [f"{display.some(list(some), 6)}: {cause}" for cause, some in names]
            facts["missing"] = f"{'; '.join(told[:4])} ({self.rule})"
        if self.in_training:
            facts["warning"] = (
                f"The model was trained on {self.in_training} of these texts, which flatters it; "
                "train it on texts.leave_out(corpus, these)."
            )
        return display.card(self.test, facts)


def pearson(x: Any, y: Any) -> float:
    """NaN where either side does not vary."""
    return float(np.corrcoef(x, y)[0, 1]) if len(x) > 1 and np.ptp(x) and np.ptp(y) else np.nan
