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
    elif words["missing"].any() and result.summary["coverage"] < 1:  # else none is scored
        share = f"{words['missing'].sum():,} of {len(words):,} words"
        notes.insert(0, f"The model lacks {share}, and {result.rule}.")
    line = f'<span class="wslab-score">{escape(first)}</span>'
    if pinned is not None and not np.isnan(score - pinned):
        line += f" <b>({score - pinned:+.2f} since the pin)</b>"
    for name, value in others.items():
        is_low = name == "coverage" and value < 0.9  # the score then means little
        text = f"{escape(name.replace('_', ' '))} {value:.2f}"
        line += f' &ensp;<b class="wslab-low">{text}</b>' if is_low else f" &ensp;{text}"
    return f'<p>{line}</p><p class="wslab-quiet">{escape(" ".join(notes))}</p>'
