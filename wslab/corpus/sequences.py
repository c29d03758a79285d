"""From a query to its places in the corpus: a word, a sequence, or a pattern with * ? and |."""

import math
import re
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl

from wslab._base.arrays import Numbers
from wslab._base.errors import WslabError
from wslab._base.spelling import lower, normal
from wslab.corpus.store.tokenising import split_sentences
from wslab.corpus.view import View

# While a query is cut into words, two letters that no language writes stand in for its wildcards.
ANY, ONE = "\ua7f7", "\ua7fb"
WILDCARDS = {ANY: ".*", ONE: "."}
MOST_ALTERNATIVES = 10_000


class Matches(NamedTuple):
    """Where each starts, in rising order, and its number of words. None lies within another."""

    positions: Numbers
    lengths: Numbers


def find(view: View, query: str, literal: bool = False) -> Matches:
    """A query's matches. A `literal` text, such as a stimulus, is never read as a pattern."""
    if view.find(query) is not None or not _is_pattern(query):
        texts = [query]
    elif literal:  # cutting would drop the signs, and find `f k` for `f**k`
        texts = [] if re.search("[*|]", query) else [query]
    else:
        texts = _alternatives(query)
    found = [
        (_starts(view, text, slots), len(slots)) for text in texts for slots in _slots(view, text)
    ]
    starts = np.concatenate([np.zeros(0, np.int64), *(at for at, _ in found)])
    lengths = np.repeat([n for _, n in found], [len(at) for at, _ in found]).astype(np.int64)
    if len(found) < 2:
        return Matches(starts, lengths)
    order = np.lexsort((-lengths, starts))
    kept = order[np.diff(np.maximum.accumulate((starts + lengths)[order]), prepend=0) > 0]
    return Matches(starts[kept], lengths[kept])


def require(view: View, query: str) -> Matches:
    """As `find`, but a query that does not occur is an error."""
    matches = find(view, query)
    if not len(matches.positions):
        if _is_pattern(query):
            raise WslabError(f"Nothing in the corpus matches {query!r}; try a shorter pattern.")
        view.require(query)
    return matches


def frequency(view: View, query: str, literal: bool = False) -> int:
    """The number of matches."""
    if (word := view.find(query)) is not None:
        return int(view.frequencies[word])
    return int(view.tokens.times_at(find(view, query, literal).positions).sum())


def _is_pattern(query: str) -> bool:
    """Question marks alone make none where they end several words, or come before ! or a quote."""
    text = query.strip().rstrip("?") if len(query.split()) > 1 else query
    return bool(re.search(r'[*|]|\?(?![?!"”»])', text))


def _alternatives(query: str) -> list[str]:
    """The texts that `heart|soul`, `(old|young) man` or `new york | boston` stands for."""
    choices, masked = [], query.strip().replace("*", ANY).replace("?", ONE)
    for whole in re.split(r"\s+\|\s+(?![^(]*\))", masked):
        parts = re.split(r"\(([^()]*\|[^()]*)\)", whole)
        if "|" in "".join(parts[::2]) and (len(parts) > 1 or len(whole.split()) > 1):
            raise WslabError(
                f"It is not clear how far the | reaches in {query!r}; use brackets, as in "
                "'(old|young) man' or '(new york|boston)'."
            )
        choices.append([part.split("|") for part in parts])
    if sum(math.prod(map(len, parts)) for parts in choices) > MOST_ALTERNATIVES:
        raise WslabError(f"This query has over {MOST_ALTERNATIVES:,} alternatives; give fewer.")
    return ["".join(chosen) for parts in choices for chosen in product(*parts)]


def _slots(view: View, text: str) -> list[list[Numbers]]:
    """Each way to read the text as places in a row, with the words that can fill each place."""
    if (word := view.find(text)) is not None:
        return [[np.array([word])]]
    # Words such as owl/NOUN or ice-cream stay whole where the corpus has them so.
    tokenising, slots = view.store.tokenising, [ids_of(view, word) for word in text.split()]
    if tokenising.phrases and (ANY in text or ONE in text):
        return _joined(view, tokenising._replace(phrases=()).cut(text))
    if re.fullmatch(rf"\W+[{ANY}{ONE}]+|[{ANY}{ONE}]+\W+", text):  # a lone wildcard would find all
        return [slots]
    if tokenising.phrases or not all(map(len, slots)):
        slots = [ids_of(view, word) for word in tokenising.cut(text)]
    return [slots]


def _joined(view: View, words: list[str]) -> list[list[Numbers]]:
    """Any neighbours may be one phrase: `new y*` finds both *new york* and *new*, *year*."""
    heads = ((n, ids_of(view, " ".join(words[:n]))) for n in range(1, len(words) + 1))
    ways = [[ids, *rest] for n, ids in heads if len(ids) for rest in _joined(view, words[n:])]
    return ways if words else [[]]


def ids_of(view: View, word: str) -> Numbers:
    """The words that can fill one place. Only `ANY` and `ONE` are wildcards here."""
    if ANY not in word and ONE not in word:
        return np.array([] if (exact := view.find(word)) is None else [exact], np.int64)
    layer, how = view.layer, view.store.tokenising
    parts = re.split(
        f"([{ANY}{ONE}])", normal(word) if how.keep_case else lower(word, how.language)
    )
    ids = layer.beginning_with(parts[0]).astype(np.int64)
    words = pl.Series(layer.vocabulary[ids].tolist(), dtype=pl.String)
    pattern = "".join(WILDCARDS.get(part) or pl.escape_regex(part) for part in parts)
    if layer.tagged:
        words = words.str.to_lowercase() if "/" in word else words.str.replace("/[^/]*$", "")
    return ids[words.str.contains(f"^{pattern}$").to_numpy()]


def _starts(view: View, text: str, slots: list[Numbers]) -> Numbers:
    starts = runs(view, slots)
    if len(starts) and len(slots) > 1:  # a sentence's last word and the next one's are no phrase
        sentences, _ = split_sentences(pl.Series([text.strip()]), view.store.tokenising.language)
        spans = view.spans("sentence" if len(sentences) == 1 else "document")
        starts = starts[spans.hold(starts, starts + len(slots))]
    return starts


def runs(view: View, slots: list[Numbers]) -> Numbers:
    """The positions at which such words start in a row, whatever boundary lies between."""
    if not slots or not all(map(len, slots)):
        return np.zeros(0, np.int64)
    tokens = view.layer.words
    rarest = int(np.argmax([ids.min() for ids in slots]))  # ids count from the commonest word
    starts = np.sort(np.concatenate([view.occurrences(i) for i in slots[rarest]])) - rarest
    starts = starts[(starts >= 0) & (starts + len(slots) <= len(tokens))]
    for n, ids in enumerate(slots):
        found = tokens[starts + n]
        starts = starts[found == ids[0] if len(ids) == 1 else np.isin(found, ids)]
    return starts
