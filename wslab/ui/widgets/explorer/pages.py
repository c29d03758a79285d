"""What the explorer shows for a setting: plain functions that return text, figures and tables."""

from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from wslab._base import display
from wslab._base.errors import WslabError
from wslab.analysis.explain import explain
from wslab.corpus import sequences
from wslab.io.tables import write_csv
from wslab.scoring.kinds.pictures import Scatter, Words
from wslab.scoring.stats.intervals import SHARES
from wslab.ui.plots.charts import plot_curves
from wslab.ui.plots.look import DPI, axes_for, house_style, number, palette
from wslab.ui.plots.results import draw
from wslab.ui.plots.words import MOST_WORDS
from wslab.ui.widgets import live_map
from wslab.ui.widgets.explorer.setting import Setting
from wslab.ui.widgets.live import Map
from wslab.ui.widgets.scores import score_of
from wslab.ui.widgets.typed import typed_word, typed_words, unknown_words

PICTURE_SIZE, CURVE_SIZE = (8.6, 3.95), (6.5, 2.5)
TOO_MANY = f"A map shows at most {live_map.MOST_WORDS:,} words, and a tree {MOST_WORDS}."


def possible_view(result: Any, view: str) -> str | None:
    """The view or, for more words than it can hold, the confusion table; with no classes, None."""
    numbers = result.picture(view)
    if not isinstance(numbers, Words) or len(numbers.distances) <= MOST_WORDS:
        return view
    return "confusion" if (numbers.classes != "").any() else None


def live(result: Any, view: str) -> tuple[Any, ...]:
    """The live map for words or rated pairs, or a picture, after a sentence if of another view."""
    numbers = result.picture(view)
    is_map = isinstance(numbers, Words) and not numbers.as_tree
    if isinstance(numbers, Scatter) or (is_map and len(numbers.distances) <= live_map.MOST_WORDS):
        return (Map(result),)
    possible = possible_view(result, view)
    return None if possible == view else TOO_MANY, picture(result, possible) if possible else None


def picture(result: Any, view: str) -> Figure:
    """One view of a result, or its usual picture if it has no such view."""
    return draw(result.picture(view), None, axes_for(None, PICTURE_SIZE))


@house_style()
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
    ax = axes_for(None, CURVE_SIZE)
    hue = "line" if len(lines) > 1 else None
    fig = plot_curves(frame, along, measure, hue=hue, chance=chance, ax=ax)
    if measure in SHARES:
        ax.set_ylim(0, 1.03)  # held still while a slider moves
    step = steps.index(current)
    score = next(iter(lines.values()))[step]
    ax.plot(step, score, "o", ms=11, mfc="none", mec=palette()[0], mew=1.6, clip_on=False)
    if all(isinstance(value, str) for value in steps):
        for line in ax.lines:
            if line.get_label() != "chance":
                line.set_linestyle("")  # names have no order to follow
    return fig


def items(result: Any) -> pd.DataFrame:
    """The result item by item, with each word's frequency where an item is a word."""
    if "word" not in result.items or "frequency" in result.items:
        return result.items
    return result.items.merge(result.words[["word", "frequency", "rare"]], "left", on="word")


def common(words: pd.Index) -> list[str]:
    """Thirty words of a list by frequency, past the first, which are mostly function words."""
    first = min(150, len(words) // 10)
    return list(words[first : first + 30])


def word_report(setting: Setting, word: str, with_neighbours: bool) -> tuple[Any, ...]:
    """A word's top contexts and corpus lines in this setting, and perhaps its neighbours."""
    corpus = setting.corpus
    word = typed_word(word, setting.recipe.in_units(corpus))
    neighbours: Any = "In a corpus this large, neighbours take seconds: press the button for them."
    if setting.recipe.reads_parses and not setting.whole.by("word").annotation.full:
        # Only the task's words: every word's row would mean parsing most of the corpus.
        space = setting.recipe.vectors(corpus, [word, *setting.task.words])
        neighbours = space.neighbours(word, 10).rename(columns={"word": "neighbour in the task"})
    elif with_neighbours:
        neighbours = setting.neighbours(word).rename(columns={"word": "neighbour"})
    lines = corpus.concordance(word, n=10, width=26)
    unreduced = {"rank": None} if "rank" in setting.recipe.settings() else {}
    words = [word, *(setting.task.words if setting.recipe.weighs_rows_together else ())]
    contexts = setting.recipe.vary(**unreduced).vectors(corpus, words).top_contexts(word, 10)
    times = sequences.frequency(corpus.view, word, literal=True)
    excerpts = lines["left"] + " [" + lines["word"] + "] " + lines["right"]
    return (
        neighbours,
        contexts.rename(columns={"context": "top context"}),
        pd.DataFrame({f"in the corpus ({times:,} times)": excerpts}),
    )


def why(setting: Setting, word: str, other: str) -> tuple[Any, ...]:
    """Why a word is near others; by default, why the first misplaced word is in its cluster."""
    result, corpus = setting.result(), setting.recipe.in_units(setting.corpus)
    others, misplaced = typed_words(other, corpus), result.task.scorer.misplaced(result.items)
    if word.strip():
        word = typed_word(word, corpus)
    else:
        word = next(iter(misplaced or result.words["word"][~result.words["missing"]]), "")
    if not word:
        raise WslabError("None of the task's words is in the corpus; type a word that is.")
    source = result
    if not all(each in result.model for each in [word, *others]):
        if unknown := unknown_words(others, corpus):
            raise WslabError(unknown)
        source = setting.recipe.build(corpus, [word, *(others or result.task.words)])
    hint = f"Misplaced: {display.some(misplaced, 20)}." if misplaced else None
    return hint, explain(source, word, others or None)


def comparison(pinned: Setting, setting: Setting, view: str) -> tuple[Any, ...]:
    """How the setting differs from the pinned one, and the pinned one's picture."""
    before, after = (
        {"task": s.task.name, "clusters": s.ways, **s.shown()} for s in (pinned, setting)
    )
    moves = [
        f"{name} {number(before[name])} → {number(value)}"
        for name, value in after.items()
        if value != before[name]
    ]
    try:
        old = pinned.result()
    except WslabError as error:
        raise WslabError(f"The pinned setting has no score: {error}") from None
    new = setting.result()
    lines = [
        f"Pinned: {score_of(old)}. "
        + (f"Since then: {', '.join(moves)}." if moves else "Now move a control.")
    ]
    if not pinned.same_key(setting):
        lines.append("With another task or number of clusters, the two scores do not compare.")
    elif {"word", "correct"} <= set(new.items):
        was, now = (r.items["correct"] == 1 for r in (old, new))  # it may be a share
        for name, changed in (("Now right", now & ~was), ("Now wrong", was & ~now)):
            if changed.any():
                lines.append(f"{name}: {display.some(list(new.items['word'][changed]), 15)}.")
    return "\n".join(lines), *live(old, view)


def save(fig: Figure | None, table: pd.DataFrame, code: str, folder: Path) -> list[Path]:
    """Write any picture, its table and its Python under the first number that no file has."""
    n = next(n for n in count(1) if not any(folder.glob(f"explorer-{n}.*")))
    picture, rows, script = (folder / f"explorer-{n}.{end}" for end in ("png", "csv", "py"))
    try:
        with script.open("x", encoding="utf-8") as file:  # claims the number against other kernels
            file.write(code)
        write_csv(table, rows)
        if fig is not None:
            fig.savefig(picture, dpi=2 * DPI)
    except OSError as error:
        raise WslabError(
            f"Nothing can be saved in {folder.resolve()} ({error.strerror}); "
            "move the notebook to a folder that you can write to."
        ) from error
    return [path for path in (picture, rows, script) if path.exists()]
