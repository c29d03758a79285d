"""A box in which to type a pattern and see its matches."""

from collections.abc import Iterable
from html import escape
from typing import Any

import ipywidgets as widgets

from wslab._base.errors import WslabError
from wslab._base.spelling import as_words
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.methods.contexts.patterns.context import Patterns
from wslab.ui.widgets.live import Html, alert
from wslab.ui.widgets.panels import Panel
from wslab.ui.widgets.typed import typed_words, unknown_words

SUCH_AS = 'feature:NOUN ","? "such" "as" target:LIST'
CAP = 20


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
    table = context.matches(corpus, targets or None)
    searched = table.attrs["annotation"].rpartition("; ")[2].removeprefix("patterns ")
    limit = f"at most {CAP} sentences{' a word' if targets else ''}"
    notes = [f"Extractions: {len(table)} ({searched}; {limit})."]
    if unmatched := [word for word in targets if word not in set(table["target"])]:
        notes += [f"No match for: {', '.join(unmatched)}.", unknown_words(unmatched, corpus)]
    columns = ["target", "feature", "left", "word", "right"]
    return " ".join(notes).strip(), table[columns] if len(table) else None
