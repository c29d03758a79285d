"""Widgets that show lines of a corpus: a word in two of its parts, and a pattern's matches."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from html import escape
from typing import Any

import ipywidgets as widgets
import pandas as pd

from wslab._base.errors import WslabError
from wslab._base.spelling import as_words
from wslab.analysis.collocations import collocations
from wslab.analysis.comparable import comparable
from wslab.corpus.concordance import COLUMNS, quoted
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.corpus.metadata import KEYS
from wslab.methods.contexts.patterns.context import Patterns
from wslab.recipe import Recipe
from wslab.ui.widgets.live import Html, alert, table
from wslab.ui.widgets.panels import Panel
from wslab.ui.widgets.typed import typed_words, unknown_words

MOST_PARTS, ROWS, LINES = 200, 8, 4
SUCH_AS = 'feature:NOUN ","? "such" "as" target:LIST'
CAP = 20


def side_by_side(parts: Corpus | Mapping[Any, Corpus], word: str | None = None) -> Panel:
    """A widget with a word's neighbours, collocates and lines in two parts of a corpus.

    `parts` are named corpora, as `Corpus.split` gives them. One corpus is split by the first
    column of its `documents` that has 2 to 200 values, with genre, title and file last; or else
    into halves. Type a collocate after *with* to see its lines.
    """
    named = {
        str(name): part
        for name, part in (parts if isinstance(parts, Mapping) else _split(parts)).items()
    }
    for part in named.values() or [None]:
        check_corpus(part)
    names = list(named)
    named = {name: comparable(named[names[0]], part) for name, part in named.items()}

    def show(
        word: str, window: int, left: str, right: str = names[len(names) > 1], **rest: str
    ) -> Html:
        halves = "".join(
            f'<div style="flex:1 1 22em;min-width:0"><b>{escape(name)}</b>'
            f"{_usage(named[name], word, rest['with'], window)}</div>"
            for name in (left, right)
        )
        return Html(f'<div style="display:flex;flex-wrap:wrap;gap:1.5em">{halves}</div>')

    common = named[names[0]].vocabulary.index
    word = word or common[min(100, len(common) // 10)]
    controls = {"left": names, "right": names, "word": word, "with": "", "window": 3}
    return Panel(show, controls, height=520, name=str(names))


def _split(corpus: Corpus) -> Mapping[Any, Corpus]:
    check_corpus(corpus)
    documents = corpus.documents
    names = documents.columns.drop("tokens")
    for name in sorted(names, key=lambda name: (name in KEYS, name == "genre")):
        if (
            documents[name].notna().all()
            and 2 <= documents[name].astype(str).nunique() <= MOST_PARTS
        ):
            return corpus.split(name)
    with suppress(WslabError):
        return {"one half": corpus.subset(0.5), "the other half": corpus.subset(0.5, 1)}
    return {corpus.name: corpus}


def _usage(corpus: Corpus, word: str, other: str, window: int) -> str:
    try:
        together = collocations(corpus, word, window).query("observed > 1")
    except WslabError as error:
        return alert(error)
    try:
        lines = corpus.concordance(word, other or None, LINES, window=window, width=40)
    except WslabError:  # this part lacks the second word
        lines = pd.DataFrame(columns=COLUMNS)
    lists = {}
    if len(together := together.head(ROWS).reset_index()):
        lists["collocates (times, documents)"] = (
            together["word"]
            + together["observed"].map(" ({:,}, ".format)
            + together["documents"].map("{:,})".format)
        )
    with suppress(WslabError):  # a sequence or a pattern has no row
        recipe = Recipe(dims=5_000).vary(window=window)
        near = recipe.neighbours(corpus, word, ROWS, frequencies=True)
        lists["neighbours (frequency)"] = near["word"] + near["frequency"].map(" ({:,})".format)
    times = corpus.frequency(word)
    cited = "".join(
        f'<p style="line-height:1.35;margin:.4em 0">{quoted(*line)} '
        f'<small style="opacity:.7"><i>{escape(title)}</i></small></p>'
        for *line, title in lines[["left", "word", "right", "title"]].to_numpy()
    )
    rate = f": {times:,} times, {1e6 * times / corpus.size:,.0f} in a million"
    return rate + table(pd.DataFrame(lists)) + (cited or "<p>No line has both.</p>")


def pattern_box(corpus: Corpus, words: Iterable[str] = (), pattern: str = SUCH_AS) -> Panel:
    """A widget with a pattern, written as for `ws.Patterns`, and its matches in context.

    It searches on Enter, in at most 20 sentences for each of the target `words`. With no words,
    any word may be the target.
    """
    check_corpus(corpus)

    def matches(pattern: str, words: str) -> Any:
        return _matches(corpus, pattern, typed_words(words, corpus))

    def line(caption: str, text: str, hint: str) -> widgets.Text:
        return widgets.Text(text, description=caption, placeholder=hint).add_class("wslab-wide")

    controls = {
        "pattern": line("pattern", pattern, SUCH_AS),
        "words": line("words", ", ".join(as_words(words)), "any word"),
    }
    return Panel(matches, controls, height=420)


def _matches(corpus: Corpus, pattern: str, targets: list[str]) -> Any:
    """What the box shows."""
    try:
        context = Patterns({"pattern": pattern}, cap=CAP)
    except WslabError as error:
        sentence, _, pointer = str(error).partition("\n")
        return Html(f"{alert(sentence)}<pre>{escape(pointer)}</pre>")
    found = context.matches(corpus, targets or None)
    searched = found.attrs["annotation"].rpartition("; ")[2].removeprefix("patterns ")
    limit = f"at most {CAP} sentences{' a word' if targets else ''}"
    notes = [f"Extractions: {len(found)} ({searched}; {limit})."]
    if unmatched := [word for word in targets if word not in set(found["target"])]:
        notes += [f"No match for: {', '.join(unmatched)}.", unknown_words(unmatched, corpus)]
    columns = ["target", "feature", "left", "word", "right"]
    return " ".join(notes).strip(), found[columns] if len(found) else None
