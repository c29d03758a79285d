"""From positions back to lines of text."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
import polars as pl
from pyuca import Collator

from wslab._base.arrays import Numbers
from wslab._base.cache import cached
from wslab._base.display import Table, some, without_maths
from wslab._base.errors import WslabError, whole_number
from wslab._base.spelling import lower
from wslab.corpus import sequences
from wslab.corpus.sequences import Matches
from wslab.corpus.store.store import Store
from wslab.corpus.view import Spans, View

COLUMNS = ["left", "word", "right", "title", "genre"]
PLACE = ["document", "position"]
# Metadata with these names get `own_` in front. `Patterns.matches` adds the last five to a line.
TAKEN = re.compile(
    "(own_)*(left|word|right|document|position|target|feature|relation|pattern|sentence)"
)
Excerpt = tuple[str, str, str]
_collator = cache(Collator)  # the Unicode Collation Algorithm, whose table is slow to read


@runtime_checkable
class Window(Protocol):
    """What a search needs of a `ws.Window`, which belongs to a higher layer."""

    @property
    def shape(self) -> str: ...
    @property
    def boundary(self) -> str: ...
    def sizes(self) -> tuple[int, int]: ...


class Lines(Table):
    """Corpus lines, shown whole: pandas would cut off the very words next to the target.

    To leave them room, the columns that only serve to cite a line are named under the table.
    """

    def _repr_html_(self) -> Any:
        shown = self.drop(columns=(hidden := citing_columns(self)))
        with pd.option_context("display.max_colwidth", None):
            table = Table._repr_html_(shown)
        if table is None or "right" not in list(shown.columns):
            return table
        # What follows the word should start beside it.
        place = list(shown.columns)[::-1].index("right") + 1
        style = f".wslab-lines-{place} tr > :nth-last-child({place}) {{text-align: left}}"
        if hidden:
            table += without_maths(f"<small>Further columns: {escape(some(hidden))}.</small>")
        return f'<style>{style}</style><div class="wslab-lines-{place}">{table}</div>'


def citing_columns(table: pd.DataFrame) -> list[str]:
    """In a whole table of lines, those from the metadata to `position`; in a selection, none."""
    names = list(table.columns)
    is_whole = {*COLUMNS, *PLACE} <= set(names)
    return names[names.index("genre") + 1 : names.index("position") + 1] if is_whole else []


def quoted(left: str, word: str, right: str) -> str:
    """A line as HTML, with its word in bold and no space between that and its punctuation."""
    before = "" if re.search(r"""([(\[‘—-]|(?<!\S)["'“])$""", left) else " "
    after = "" if re.match(r"""[.,;:!?)\]…’”—-]|["'](?!\w)""", right) else " "
    return f"{escape(left)}{before}<b>{escape(word)}</b>{after}{escape(right)}"


def near(
    view: View,
    word: int | Matches,
    other: int | Matches,
    reach: tuple[int, int],
    boundary: str | Spans,
    skip: int = 0,
    gaps: Numbers | None = None,
) -> tuple[Numbers, Numbers]:
    """The positions of `word` that have `other` within reach, and the nearest such `other`.

    Each is an id, or a query's matches. Of a longer `other`, the far end is given.
    `reach` is (left, right). The nearest `skip` words on each side do not count, and the words
    with the ids `gaps` take no place.
    """
    (positions, length), (others, other_length) = (
        each if isinstance(each, tuple) else (view.occurrences(each), 1) for each in (word, other)
    )
    at, others_at = positions, others
    if gaps is not None and len(gaps):
        closed = np.sort(np.concatenate([view.layer.occurrences(gap) for gap in gaps]))
        at, others_at = (p - np.searchsorted(closed, p) for p in (positions, others))
    spans = view.spans(boundary) if isinstance(boundary, str) else boundary
    span = np.searchsorted(spans.ends, positions, side="right")
    firsts, firsts_at, lasts, lasts_at = (
        np.concatenate([[-(2**62)], p + more, [2**62]])
        for more in (0, other_length - 1)
        for p in (others, others_at)
    )
    before = np.searchsorted(lasts_at, at - skip, side="left") - 1
    after = np.searchsorted(firsts_at, at + length - 1 + skip, side="right")
    to_left, to_right = at - lasts_at[before], firsts_at[after] - at - length + 1
    on_left = (to_left <= reach[0]) & (firsts[before] >= spans.starts[span])
    on_right = (to_right <= reach[1]) & (lasts[after] < spans.ends[span])
    partner = np.where(on_left & (~on_right | (to_left <= to_right)), firsts[before], lasts[after])
    return positions[on_left | on_right], partner[on_left | on_right]


def lines(
    view: View,
    positions: Numbers,
    partners: Numbers | None = None,
    n: int | None = 10,
    width: int = 60,
    seed: int = 0,
    length: int | Numbers = 1,
    sort: str | None = None,
    runs_on: bool = False,
) -> pd.DataFrame:
    """A seeded sample of the positions in their context; a line always reaches its partner.

    `length` words from the position on stand in the middle column. A line that `runs_on` may
    go past its sentence, to fill its width.
    """
    lengths = np.broadcast_to(length, len(positions))
    partners = positions + lengths - 1 if partners is None else partners
    chosen = np.sort(np.random.default_rng(seed).permutation(len(positions))[:n])
    if sort is not None:
        chosen = chosen[_order(view, positions[chosen], lengths[chosen], sort)]
    places = np.column_stack([positions[chosen], partners[chosen], lengths[chosen]]).tolist()
    rows = [_line(view, at, partner, width, words, runs_on) for at, partner, words in places]
    return _cited(view.store, rows, view.layer.sentence_of(positions[chosen]), len(positions))


def _cited(store: Store, rows: list[Excerpt], sentences: Numbers, matches: int) -> pd.DataFrame:
    """The excerpts, each with its document's metadata and number, and its paragraph's number."""
    documents, paragraphs = store.document_of(sentences), _paragraph_starts(store)
    first = np.searchsorted(paragraphs, store.document_starts[documents])
    position = np.searchsorted(paragraphs, sentences, "right") - 1 - first
    about = store.described.iloc[documents].reset_index(drop=True)
    about = about.rename(columns=lambda name: f"own_{name}" if TAKEN.fullmatch(name) else name)
    table = Lines(rows, columns=COLUMNS[:3]).join(about)
    table = table.assign(document=documents, position=position)
    table.attrs["matches"] = matches
    return table


@cached
def _paragraph_starts(store: Store) -> Numbers:
    """The first sentence of each paragraph that `Corpus.paragraphs` lists: all but blank ones."""
    starts = store.starts("paragraph")
    wordless = np.flatnonzero(np.diff(store.layer.sentence_starts[starts]) == 0)
    is_blank = np.array([not text.strip() for text in store.sentences(starts[wordless])], bool)
    return np.delete(starts, wordless[is_blank])


def _order(view: View, positions: Numbers, lengths: Numbers, sort: str) -> Numbers:
    """Alphabetically by the word at one place, and then by the next two outwards from it."""
    if not (place := re.fullmatch(r"([LR])([1-9]\d?)|WORD", str(sort).upper())):
        raise WslabError(
            f"Lines cannot be sorted by {sort!r}; give 'word', or a place like 'R1' or 'L2'."
        )
    step = -1 if place[1] == "L" else 1
    first = (lengths - 1) * (place[1] == "R") + step * int(place[2] or 0)
    layer, spans = view.layer.surface or view.layer, view.spans("document")
    span, keys = np.searchsorted(spans.ends, positions, "right"), []
    for at in (positions + first + step * n for n in (2, 1, 0)):
        inside = (spans.starts[span] <= at) & (at < spans.ends[span])
        ids, places = np.unique(layer.words[at * inside], return_inverse=True)
        collated = list(map(_collator().sort_key, layer.vocabulary[ids]))
        ranks = np.argsort(sorted(range(len(ids)), key=collated.__getitem__))
        keys.append(np.where(inside, ranks[places], -1))
    return np.lexsort(keys)


def parsed_lines(
    store: Store, tokens_of: Callable[[Numbers], pl.DataFrame], places: Numbers, n: int | None
) -> pd.DataFrame:
    """As `lines`, for rows of a sentence's number and two places among its parsed tokens."""
    chosen = places[np.sort(np.random.default_rng(0).permutation(len(places))[:n])]
    forms = dict(tokens_of(chosen[:, 0]).group_by("sentence").agg("form").iter_rows())
    rows = []
    for (sentence, at, other), text in zip(chosen, store.sentences(chosen[:, 0]), strict=True):
        words = [unicodedata.normalize("NFC", form) for form in forms[sentence]]
        text, extents = locate(" ".join(text.split()), words)
        rows.append(_excerpt(text, extents[at], extents[other], 60))
    return _cited(store, rows, chosen[:, 0], len(places))


def _line(
    view: View, position: int, partner: int, width: int, length: int, runs_on: bool
) -> Excerpt:
    store, layer = view.store, view.layer
    reached = min(position, partner), max(position + length - 1, partner)
    first, last = layer.sentence_of(np.array(reached))
    start, end = layer.sentence_starts[first], layer.sentence_starts[last + 1]
    text = " ".join("".join(store.sentences(range(first, last + 1))).split())
    written = layer.surface or layer
    text, places = locate(text, written.vocabulary[written.words[start:end]].tolist())
    middle = places[position - start][0], places[position - start + length - 1][1]
    before, after = _around(store, first, last, width) if runs_on else ("", "")
    word, other = ((a + len(before), b + len(before)) for a, b in (middle, places[partner - start]))
    return _excerpt(before + text + after, word, other, width)


def _around(store: Store, first: int, last: int, width: int) -> tuple[str, str]:
    """The document's text on each side of some sentences, to at least `width` characters."""
    document = int(store.document_of(np.array(first)))
    start, end = store.document_starts[document : document + 2]
    before = after = ""
    while len(before) <= width and first > start:
        first -= 1
        before = "".join(word + " " for word in store.sentences([first])[0].split()) + before
    while len(after) <= width and last + 1 < end:
        last += 1
        after += "".join(" " + word for word in store.sentences([last])[0].split())
    return before, after


def _excerpt(text: str, word: tuple[int, int], other: tuple[int, int], width: int) -> Excerpt:
    left = min(other[0], max(0, word[0] - width))
    right = max(other[1], word[1] + width)
    # Whole words only.
    left = text.rfind(" ", 0, left + 1) + 1
    right = text.find(" ", right) % (len(text) + 1)
    return text[left : word[0]].strip(), text[word[0] : word[1]], text[word[1] : right].strip()


def locate(text: str, words: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """The text in NFC and where each word lies in it; or, if they differ, the words spaced out."""
    text = unicodedata.normalize("NFC", text)
    letters = text.lower() if text.isascii() else list(map(_fold, text))
    folded, places, end = "".join(letters), [], 0
    # A ligature folds to two letters, and a soft hyphen to none.
    source = [place for place, letter in enumerate(letters) for _ in letter] + [len(text)]
    for word in words:
        wanted = word.lower() if word.isascii() else "".join(map(_fold, word))
        start = folded.find(wanted, end)
        if start < 0:
            return locate(" ".join(words), words)
        end = start + len(wanted)
        places.append((source[start], source[max(start, end - 1)] + 1))
    return text, places


def _fold(letter: str) -> str:
    """A letter as its word's spelling has it, whatever its place there and its neighbours."""
    spelt = unicodedata.normalize("NFD", lower(f" {letter}")[1:])
    return spelt.replace("ς", "σ").replace("\u0307", "").replace("ı", "i")


def search(
    view: View,
    word: str,
    other: str | None,
    n: int | None,
    window: int | tuple[int, int] | Window | None,
    width: int,
    seed: int,
    sort: str | None,
) -> pd.DataFrame:
    """The lines that `Corpus.concordance` asks for."""
    n = None if n is None else whole_number(n, "The number of lines")
    width, seed = whole_number(width, "The width", 0), whole_number(seed, "The seed", 0)
    matches = sequences.require(view, word)
    positions, partners = matches.positions, None
    if other is not None:
        reach = _reach(view, window)
        positions, partners = near(view, matches, sequences.require(view, other), *reach)
    lengths = matches.lengths[np.searchsorted(matches.positions, positions)]
    return lines(view, positions, partners, n, width, seed, lengths, sort, True)


def _reach(view: View, window: Any) -> tuple[tuple[int, int], str, int]:
    """The `reach`, `boundary` and `skip` of `near`."""
    if window is None:
        return (view.size, view.size), "sentence", 0
    if isinstance(window, Window):
        (left, right), skip = window.sizes(), int(window.shape == "offset")
        return (left + skip, right + skip), window.boundary, skip
    is_pair = isinstance(window, tuple | list) and len(window) == 2
    left, right = (whole_number(n, "The window", 0) for n in (window if is_pair else [window] * 2))
    whole_number(left + right, "The window")
    return (left, right), "document", 0
