"""A claim, and the rule that gives it a verdict."""

from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property

import numpy as np

from wslab._base.errors import WslabError
from wslab.replication.evidence import Evidence
from wslab.scoring.result import Result
from wslab.scoring.stats.estimate import Estimate

HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "undecided on this corpus"
NO_DIFFERENCE, UNTESTABLE = "no difference that matters", "cannot be tested here"


@dataclass(frozen=True)
class Claim:
    """A paper's claim, as a range in which our estimate should lie.

    It holds if our whole interval is inside the range, does not hold if it is clear of the range
    and its bounds, and is otherwise undecided. With neither bound, the claim is that the estimate
    is above 0. The bounds, `above` and `below`, are themselves outside the range. An interval
    within `margin` of 0 shows no difference that matters.

    `text` says what is estimated, and `paper` is the paper's figure. `ours` is an estimate, such as
    `ws.compare` gives; a result, for its headline score; or `Evidence`, which can show that the
    claim cannot be tested here.
    """

    text: str
    ours: Estimate | Result | Evidence
    paper: str | float = "no figure"
    _: KW_ONLY
    above: float | None = None
    below: float | None = None
    margin: float | None = None

    @cached_property
    def estimate(self) -> Estimate:
        """Our value with its interval; for a result, those of its headline score."""
        if isinstance(self.ours, Estimate):
            return self.ours
        if not isinstance(self.ours, Result | Evidence):
            raise WslabError(f"{self.ours!r:.40} has no interval; give a result or an Estimate.")
        return self.ours.estimate() if isinstance(self.ours, Result) else self.ours.estimate

    @cached_property
    def problem(self) -> str:
        """Why the evidence cannot test this claim; empty if it can."""
        if not isinstance(self.ours, Evidence):
            return ""
        control = self.ours.control
        if not self.ours.problem and control and replace(self, ours=control).verdict == HOLDS:
            return f"its control passes too, with {control}"
        return self.ours.problem

    @property
    def verdict(self) -> str:
        """`holds`, `does not hold` or `undecided on this corpus`.

        With a margin it can be `no difference that matters`, and with `Evidence`, `cannot be
        tested here`.
        """
        above, below = self._bounds()
        ours = self.estimate
        if self.problem:
            return UNTESTABLE
        if ours.is_spread:
            return UNDECIDED
        ends = np.array([ours.low, ours.value, ours.high]).round(12)
        if self.margin and (abs(ends) < self.margin).all():
            return NO_DIFFERENCE
        if ((above < ends) & (ends < below)).all():
            return HOLDS
        if ours.method != "exact" and np.isin(ends, [above, below]).any():
            return UNDECIDED  # two models that tie, or differ in an item or two
        return FAILS if (ends <= above).all() or (ends >= below).all() else UNDECIDED

    def _bounds(self) -> tuple[float, float]:
        if self.above is None:
            return (0, np.inf) if self.below is None else (-np.inf, self.below)
        return self.above, np.inf if self.below is None else self.below

    def row(self) -> dict[str, str]:
        above, below = self._bounds()
        sides = [f"{sign} {x:.3g}" for sign, x in ((">", above), ("<", below)) if np.isfinite(x)]
        margin = f", margin {self.margin:g}" if self.margin else ""
        return {
            "claim": self.text,
            "paper": self.paper if isinstance(self.paper, str) else f"{self.paper:g}",
            "ours": str(self.estimate),
            "needs": " and ".join(sides) + margin,
            "verdict": self.verdict,
            "method": self.estimate.method,
        }
