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
HEIGHT = "420px"


def pattern_box(corpus: Corpus, words: Iterable[str] = (), pattern: str = SUCH_AS) -> Panel:
    """A widget with a pattern, its target words, and its matches in context.

    With no words, any word may be the target. The search runs on Enter.

    Parameters
    ----------
    corpus
        The text to search.
    words
        The target words to start with.
    pattern
        The pattern to start with, written as for `ws.Patterns`. By default it finds
        "birds such as owls".

    Returns
    -------
    widget
        It lists the matches in at most 20 sentences for each word, or 20 in all with no words,
        under `target`, `feature`, `left`, `word` and `right`.

    Examples
    --------
    >>> import wslab as ws
    >>> from wslab import ui
    >>> toy = ws.Corpus.from_texts(["We like birds such as owls."])
    >>> widget = ui.pattern_box(toy, ["owl"])  # doctest: +SKIP
    """
    check_corpus(corpus)

    def matches(pattern: str, words: str) -> Any:
        return _matches_in_context(corpus, pattern, typed_words(words, corpus))

    def line(caption: str, text: str, hint: str) -> widgets.Text:
        return widgets.Text(text, description=caption, placeholder=hint).add_class("wslab-wide")

    controls = {
        "pattern": line("pattern", pattern, SUCH_AS),
        "words": line("words", ", ".join(as_words(words)), "any word"),
    }
    box = Panel(matches, controls)
    box.view.layout.height = HEIGHT
    return box


def _matches_in_context(corpus: Corpus, pattern: str, words: list[str]) -> Any:
    """What the box shows."""
    try:
        context = Patterns({"pattern": pattern}, cap=CAP)
    except WslabError as error:
        sentence, _, pointer = str(error).partition("\n")
        return Html(f"{alert(sentence)}<pre>{escape(pointer)}</pre>")
    table = context.matches(corpus, words or None)
    searched = table.attrs["annotation"].rpartition("; ")[2].removeprefix("patterns ")
    limit = f"at most {CAP} sentences{' a word' if words else ''}"
    notes = [f"Extractions: {len(table)} ({searched}; {limit})."]
    if unmatched := [word for word in words if word not in set(table["target"])]:
        notes.append(f"No match for: {', '.join(unmatched)}.")
        notes += filter(None, [unknown_words(unmatched, corpus)])
    columns = ["target", "feature", "left", "word", "right"]
    return " ".join(notes), table[columns] if len(table) else None
