"""What the explorer shows for a setting: plain functions that return text, figures and tables."""

from html import escape
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from wslab._base import display
from wslab._base.errors import WslabError
from wslab.analysis.explain import explain
from wslab.io.tables import write_csv
from wslab.scoring.kinds.pictures import Words
from wslab.ui.plots.charts import plot_curves
from wslab.ui.plots.look import DPI, figure, number, palette
from wslab.ui.plots.results import draw
from wslab.ui.widgets.explorer.setting import Scores, Setting
from wslab.ui.widgets.live import Html

PICTURE_SIZE, CURVE_SIZE = (7.2, 4.5), (3.2, 3.6)


def headline(result: Any, pinned: float | None = None) -> Html:
    """The scores, the change since the pinned setting, and the words that are missing or rare."""
    score = result.summary[result.measure]
    others = {k: v for k, v in result.summary.items() if k != result.measure and pd.notna(v)}
    line = f'<span class="wslab-score">{escape(_score(result))}</span>'
    if pinned is not None and not np.isnan(score - pinned):
        line += f" <b>({score - pinned:+.2f} since the pin)</b>"
    line += "".join(f" &ensp;{escape(name)} {value:.2f}" for name, value in others.items())
    words = result.words
    flagged = {
        "Missing": words["word"][words["missing"]],
        "Rare in this corpus": words["word"][words["rare"] & ~words["missing"]],
    }
    notes = [
        f"{name}: {display.some(list(group), 6)}." for name, group in flagged.items() if len(group)
    ]
    if np.isnan(score) and result.task.scorer.if_no_score:
        notes.insert(0, result.task.scorer.if_no_score)
    return Html(f'<p>{line}</p><p class="wslab-quiet">{escape(" ".join(notes))}</p>')


def _score(result: Any) -> str:
    score = result.summary[result.measure]
    return "no score" if np.isnan(score) else f"{result.measure} {score:.2f}"


def picture(result: Any, view: str) -> Figure:
    """One view of a result, or its usual picture if it has no such view."""
    (fig, ax), numbers = figure(size=PICTURE_SIZE), result.picture(view)
    if not isinstance(numbers, Words):
        return draw(numbers, None, ax)
    # Margins set by hand save a second pass over all the text, a third of the wait.
    fig.set_layout_engine("none")
    legend_height = 0.03 + 0.04 * (1 + min(numbers.classes.nunique(), 22) // 5)
    if not numbers.as_tree:
        ax.set_position((0.01, legend_height - 0.02, 0.98, 1.01 - legend_height))
    else:
        leaves = min(0.4, 0.03 + 0.016 * numbers.classes.index.str.len().max())
        ax.set_position((0.09, leaves, 0.9, 1 - leaves - legend_height))
    return draw(numbers, None, ax)


def curve(
    lines: dict[str, list[float]],
    along: str,
    steps: list[Any],
    current: Any,
    measure: str,
    chance: float,
) -> Figure:
    """Each line's scores over the steps of one control, with a ring at the current step."""
    frame = pd.concat(
        pd.DataFrame({along: map(number, steps), measure: scores, "line": name})
        for name, scores in lines.items()
    )
    fig, ax = figure(size=CURVE_SIZE)
    hue = "line" if len(lines) > 1 else None
    plot_curves(frame, along, measure, hue=hue, chance=chance, ax=ax)
    # Above the axes, where its dotted sample cannot be taken for a level.
    ax.legend(
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=3,
        frameon=False,
        fontsize=8,
        handlelength=1.2,
        handletextpad=0.4,
        columnspacing=0.8,
        borderaxespad=0.1,
    )
    step = steps.index(current)
    score = next(iter(lines.values()))[step]
    ax.plot(step, score, "o", ms=11, mfc="none", mec=palette()[0], mew=1.6, clip_on=False)
    named = all(isinstance(value, str) for value in steps)
    fig.set_layout_engine("none")
    ax.tick_params(labelsize=8)
    below = 0.27 if named else 0.14
    ax.set_position((0.19, below, 0.77, 0.92 - below))
    if named:
        for line in ax.lines:
            if line.get_label() != "chance":
                line.set_linestyle("")  # names have no order to follow
    return fig


def items(result: Any) -> pd.DataFrame:
    """The result item by item, with each word's frequency where an item is a word."""
    if "word" not in result.items or "frequency" in result.items:
        return result.items
    return result.items.merge(result.words[["word", "frequency", "rare"]], "left", on="word")


def word_report(
    scores: Scores, setting: Setting, word: str, with_neighbours: bool
) -> tuple[Any, ...]:
    """A word's top contexts and corpus lines in this setting, and perhaps its neighbours."""
    if len(word.split()) != 1:
        raise WslabError("Type one word, and press Enter.")
    word, corpus = word.strip(), scores.corpus(setting.size)
    neighbours: Any = "In a corpus this large, neighbours take seconds: press the button for them."
    if setting.recipe.reads_parses and not scores.whole.by("word").annotation.full:
        # Only the task's words: 10,000 rows would mean parsing most of the corpus.
        setting.recipe.in_units(corpus).view.require(word)
        space = setting.recipe.vectors(corpus, [word, *setting.source.task.words])
        neighbours = space.neighbours(word, 10).rename(columns={"word": "neighbour in the task"})
    elif with_neighbours:
        nearest = scores.neighbours(setting.recipe, setting.size, word)
        neighbours = nearest.rename(columns={"word": "neighbour"})
    lines = corpus.concordance(word, n=10, width=26)
    unreduced = {"rank": None} if "rank" in setting.recipe.settings() else {}
    contexts = setting.recipe.vary(**unreduced).vectors(corpus, [word]).top_contexts(word, 10)
    excerpts = lines["left"] + " [" + lines["word"] + "] " + lines["right"]
    return (
        neighbours,
        contexts.rename(columns={"context": "top context"}),
        pd.DataFrame({f"in the corpus ({corpus.frequency(word):,} times)": excerpts}),
    )


def why(scores: Scores, setting: Setting, word: str, other: str) -> tuple[Any, ...]:
    """Why a word is near others; by default, why the first misplaced word is in its cluster."""
    result, others = scores.result(setting), other.replace(",", " ").split()
    if len(word.split()) > 1:
        raise WslabError("Type one word in the first box, and press Enter.")
    misplaced = result.task.scorer.misplaced(result.items)
    word = word.strip() or next(
        iter(misplaced or result.words["word"][~result.words["missing"]]), ""
    )
    if not word:
        raise WslabError("None of the task's words is in the corpus; type a word that is.")
    source = result
    if not all(each in result.model for each in [word, *others]):
        corpus = setting.recipe.in_units(scores.corpus(setting.size))
        for each in [word, *others]:
            corpus.view.require(each)
        source = setting.recipe.build(corpus, [word, *(others or result.task.words)])
    hint = f"Misplaced: {display.some(misplaced, 20)}." if misplaced else None
    return hint, explain(source, word, others or None)


def comparison(scores: Scores, pinned: Setting, setting: Setting, view: str) -> tuple[Any, ...]:
    """How the setting differs from the pinned one, and the pinned one's picture."""
    before, after = (
        {"task": s.source.task.name, "clusters": s.ways, **s.shown()} for s in (pinned, setting)
    )
    moves = [
        f"{name} {number(before[name])} → {number(value)}"
        for name, value in after.items()
        if value != before[name]
    ]
    old, new = scores.result(pinned), scores.result(setting)
    lines = [
        f"Pinned: {_score(old)}. "
        + (f"Since then: {', '.join(moves)}." if moves else "Now move a control.")
    ]
    if pinned.source is setting.source and {"word", "correct"} <= set(new.items):
        was, now = (r.items["correct"] for r in (old, new))
        for name, changed in (("Now right", now & ~was), ("Now wrong", was & ~now)):
            if changed.any():
                lines.append(f"{name}: {display.some(list(new.items['word'][changed]), 15)}.")
    return "\n".join(lines), picture(old, view)


def save(fig: Figure, table: pd.DataFrame, code: str, folder: Path) -> list[Path]:
    """Write a picture, its table and its Python under the first number that no file has."""
    try:
        for n in count(1):
            paths = [folder / f"explorer-{n}{suffix}" for suffix in (".png", ".csv", ".py")]
            if not any(path.exists() or path.is_symlink() for path in paths):
                try:
                    paths[0].touch(exist_ok=False)  # claims the number against other kernels
                    break
                except FileExistsError:
                    continue
        fig.savefig(paths[0], dpi=2 * DPI)
        write_csv(table, paths[1])
        paths[2].write_text(code, encoding="utf-8")
    except OSError as error:
        raise WslabError(
            f"Nothing can be saved in {folder.resolve()} ({error.strerror}); "
            "move the notebook to a folder that you can write to."
        ) from error
    return paths
