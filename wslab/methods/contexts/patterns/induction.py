"""Patterns from seed pairs (Ravichandran & Hovy 2002), ranked by association (Barbu 2008)."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl

from wslab._base.errors import WslabError, whole_number
from wslab._base.spelling import as_list, lower
from wslab.association import MEASURES
from wslab.corpus import concordance
from wslab.corpus.corpus import Corpus, check_corpus

RANKINGS = ("frequency", "mi2", "chi-squared", "log-likelihood")
GENERAL = {"PUNCT", "DET", "CCONJ", "SYM"}  # a link of these alone joins any two nouns

Pair = tuple[str, str]
Link = tuple[bool, tuple[str, ...]]  # whether the target comes first, and the lemmas between


def induce_patterns(
    corpus: Corpus,
    seeds: Iterable[Sequence[str]],
    *,
    gap: int = 4,
    min_sentences: int = 2,
    per_pair: int = 25,
    seed: int = 0,
) -> pd.DataFrame:
    """The patterns that link pairs of nouns, each scored by four association measures.

    A score is the sum, over the pairs seen with the pattern, of the pair's association with it.
    The tables behind it hold only the seeds' occurrences. Both nouns must end their compounds, and
    a link of nothing but punctuation, determiners and *and* or *or* is dropped.

    The columns are `link` (X is the target, and Y the feature), `pattern` (for `Patterns`),
    `pairs`, `example`, and the four scores. The best log-likelihood comes first. `attrs` has the
    numbers of `seeds`, of `sentences` read and of `pairs` with a pattern.

    Parameters
    ----------
    corpus
        The text to search.
    seeds
        Pairs of a target and a feature, as lemmas: `[("oak", "tree"), ("axe", "tool")]`.
    gap
        The most tokens between the two nouns.
    min_sentences
        A pattern must link seeds in this many different sentences.
    per_pair, seed
        At most so many sentences are parsed for a pair, drawn with this seed.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["We saw owls and other birds.", "I like oaks and other trees."])
    >>> seeds = [("owl", "bird"), ("oak", "tree")]
    >>> ws.induce_patterns(toy, seeds)["link"].tolist()  # doctest: +SKIP
    ['X and other Y']
    """
    check_corpus(corpus)
    pairs, gap = _checked(seeds), whole_number(gap, "The gap")
    min_sentences = whole_number(min_sentences, "min_sentences")
    per_pair, seed = whole_number(per_pair, "per_pair"), whole_number(seed, "The seed", 0)
    view = corpus.by("lemma").view
    drawn = set()
    for pair in pairs:
        target, feature = map(view.find, pair)
        if target is not None and feature is not None:
            at, _ = concordance.near(view, target, feature, (gap + 1, gap + 1), "sentence")
            shuffled = np.random.default_rng(seed).permutation(
                np.unique(view.layer.sentence_of(at))
            )
            drawn |= {(sentence, pair) for sentence in shuffled[:per_pair].tolist()}
    sentences = np.unique(np.array([sentence for sentence, _ in drawn], np.int64))
    # Corpora repeat sentences, and a copy is no further evidence.
    distinct = dict.fromkeys(_links(corpus.annotation.parses.of(sentences), drawn, gap))
    meetings = pd.DataFrame(
        [(text, pair, link) for text, _, pair, link in distinct], columns=["text", "pair", "link"]
    )
    meetings = meetings[meetings.groupby("link")["text"].transform("nunique") >= min_sentences]
    table = _ranked(meetings)
    table.attrs = {
        "seeds": len(pairs),
        "sentences": len(sentences),
        "pairs": meetings["pair"].nunique(),
    }
    return table


def _checked(seeds: Iterable[Sequence[str]]) -> list[Pair]:
    pairs = []
    for pair in as_list(seeds):
        is_pair = isinstance(pair, tuple | list | np.ndarray) and len(pair) == 2
        if not is_pair or not all(isinstance(word, str) for word in pair):
            raise WslabError(
                f"{pair!r:.60} is not a seed pair; give a list like [('oak', 'tree')]."
            )
        pairs.append((lower(pair[0].strip()), lower(pair[1].strip())))
    return list(dict.fromkeys(pairs))


def _links(
    tokens: pl.DataFrame, drawn: set[tuple[int, Pair]], gap: int
) -> Iterator[tuple[tuple[str, ...], int, Pair, Link]]:
    """Each meeting of a pair in a sentence drawn for it, as text, place, pair and link."""
    by_sentence = tokens.group_by("sentence", maintain_order=True).agg("form", "lemma", "tag")
    for sentence, forms, lemmas, tags in by_sentence.iter_rows():
        # As the notation's NOUN: the last noun of a compound.
        after = [*tags[1:], "", ""]
        heads = [
            i
            for i, tag in enumerate(tags)
            if tag == "NOUN" and after[i + (forms[i + 1 : i + 2] == ["-"])] != "NOUN"
        ]
        for first, last in combinations(heads, 2):
            if last - first <= gap + 1 and not GENERAL.issuperset(tags[first + 1 : last]):
                between, pair = tuple(lemmas[first + 1 : last]), (lemmas[first], lemmas[last])
                for forwards, turned in ((True, pair), (False, (pair[1], pair[0]))):
                    if (sentence, turned) in drawn:
                        yield tuple(forms), first, turned, (forwards, between)


def _ranked(meetings: pd.DataFrame) -> pd.DataFrame:
    """From a row for each meeting of a pair and a link, a row for each link."""
    cells = meetings.groupby(["link", "pair"]).size().rename("o").reset_index()
    o = cells["o"].to_numpy(float)
    r, c = (cells.groupby(key)["o"].transform("sum").to_numpy(float) for key in ("pair", "link"))
    scores = {name: MEASURES[name](o, r, c, max(o.sum(), 1)) for name in RANKINGS}
    cells = cells.assign(**scores).sort_values("o", ascending=False, kind="stable")
    rows = [
        (
            _in_words(link, "X", "Y"),
            _in_notation(link),
            len(of_link),
            _in_words(link, *of_link["pair"].iloc[0]),
            *of_link[list(RANKINGS)].sum(),
        )
        for _, of_link in cells.groupby("link")
        for link in of_link["link"].head(1)
    ]
    table = pd.DataFrame(rows, columns=["link", "pattern", "pairs", "example", *RANKINGS])
    table = table.astype({"pairs": int, **dict.fromkeys(RANKINGS, float), "frequency": int})
    return table.sort_values(RANKINGS[-1], ascending=False, kind="stable", ignore_index=True)


def _in_words(link: Link, target: str, feature: str) -> str:
    forwards, between = link
    first, last = (target, feature) if forwards else (feature, target)
    return " ".join([first, *between, last])


def _in_notation(link: Link) -> str:
    escaped = (re.sub(r'[\\.?*+()\[\]{}|^$"]', r"\\\g<0>", lemma) for lemma in link[1])
    # The notation reads curly quotation marks as its own.
    values = (re.sub("[“”]", lambda mark: rf"\x{{{ord(mark[0]):x}}}", each) for each in escaped)
    tokens = tuple(f'[lemma="{value}"]' for value in values)
    return _in_words((link[0], tokens), "target:NOUN", "feature:NOUN")
