"""How every widget shows a score: never without its coverage."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd

from wslab._base import display


def score_of(result: Any) -> str:
    """The headline measure and its value."""
    score = result.summary[result.measure]
    return "no score" if np.isnan(score) else f"{result.measure.replace('_', ' ')} {score:.2f}"


def headline(result: Any, pinned: float | None = None) -> str:
    """As HTML: the scores, the change since a pinned one, and the missing and rare words."""
    score, words = result.summary[result.measure], result.words
    others = {k: v for k, v in result.summary.items() if k != result.measure and pd.notna(v)}
    flagged = {"Missing": words["missing"], "Rare in this corpus": words["rare"]}
    notes = [
        f"{name}: {display.some(list(words['word'][flags]), 6)}."
        for name, flags in flagged.items()
        if flags.any()
    ]
    first = score_of(result)
    if np.isnan(score) and result.clusters:
        first = f"{len(result.clusters.distances)} words in {result.options.ways} clusters"
        notes.append("They have no classes, so there is no score.")
    elif words["missing"].any():
        share = f"{words['missing'].sum():,} of {len(words):,} words"
        notes.insert(0, f"The model lacks {share}, and {result.rule}.")
    line = f'<span class="wslab-score">{escape(first)}</span>'
    if result.summary["coverage"] < 0.9:  # as large as the score, which then means little
        line += f' <span class="wslab-score wslab-low">coverage {others.pop("coverage"):.2f}</span>'
    if pinned is not None and not np.isnan(score - pinned):
        line += f" <b>({score - pinned:+.2f} since the pin)</b>"
    line += "".join(f" &ensp;{escape(k.replace('_', ' '))} {v:.2f}" for k, v in others.items())
    return f'<p>{line}</p><p class="wslab-quiet">{escape(" ".join(notes))}</p>'
