"""Which words are used differently in two corpora, beyond what shuffling the documents gives."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import sparse

from wslab import metrics
from wslab._base import display
from wslab._base.arrays import Floats
from wslab._base.errors import WslabError, warn, whole_number
from wslab._base.parallel import progress
from wslab._base.record import with_record
from wslab._base.spelling import as_words
from wslab.analysis.comparable import comparable, the_rest
from wslab.corpus.corpus import Corpus
from wslab.counting.count import count
from wslab.recipe import Recipe
from wslab.weighting import ROW_BY_ROW, WEIGHTINGS, Marginals

BUNDLES = 100  # about; more documents than this are shuffled in seeded bundles
FEWEST = 5  # documents on a side: with fewer, no p could come under 0.05 after ties
MOST_WORDS, MOST_SHUFFLES = 2_000, 10_000
AT_ONCE = 100  # shuffles
ONE_SIDED = 1.645  # standard deviations, for a 95% lower bound


def shift(
    corpus: Corpus,
    other: Corpus,
    recipe: Recipe | None = None,
    *,
    words: Iterable[str] | None = None,
    min_count: int = 20,
    n: int = 100,
    seed: int = 0,
) -> pd.DataFrame:
    """Words by how much their contexts differ between two corpora, the most changed first.

    A rare word's two vectors differ even in one kind of text. So each word has a control: the
    documents of both corpora are shuffled, and dealt out again until the first side has the word
    as often as it really has. Over 100 documents are shuffled in about 100 bundles. Blocks of 1,000
    tokens stand in for documents where a document lies on both sides, or one side has under five.

    Parameters
    ----------
    corpus, other
        Two corpora or sub-corpora, such as an early and a late one, cut into words in one way.
        If `other` holds text of `corpus`, those documents are left out of it.
    recipe
        How to count, weight and compare; by default `Recipe(dims=5_000)`. It needs a window or
        links, no reduction, no cut-off, and a weighting that treats each row alone.
    words
        The words to test. By default the 2,000 commonest that are common enough in both.
    min_count
        How often a word must occur in each. Named words are spared.
    n, seed
        The number of shuffles, up to 10,000, and their seed. No p is below 1 / (n + 1).

    Returns
    -------
    pandas.DataFrame
        `word`; its `frequency` and `other_frequency`; `change`, the distance between its two
        vectors; `control`, the mean distance after shuffling; `z`, the difference in the shuffles'
        standard deviations; `p`; `size`; and its lower bound `low`, which orders the table.
        `size` is (change - control) / (1 - control): 0 if the word is as it was, and 1 if its
        vectors share no context. Under another metric than the cosine, the distance between such
        vectors, roughly, replaces the 1. `low` takes 1.645 standard deviations off `change` first.
        A word that one side lacks is reported, and comes last with no values. With under five
        documents on a side there is no `p`.

    Examples
    --------
    >>> import wslab as ws
    >>> old = ws.Corpus.from_texts(["a mouse squeaks", "an owl hoots", "the owl flies"] * 20)
    >>> new = ws.Corpus.from_texts(["a mouse clicks", "an owl hoots", "the owl flies"] * 20)
    >>> ws.shift(old, new, words=["owl", "mouse"])["word"].tolist()
    ['mouse', 'owl']
    """
    recipe = _checked(recipe or Recipe(dims=5_000))
    sides = (first := recipe.in_units(corpus)), the_rest(comparable(first, other), first)
    if whole_number(n, "The number of shuffles", 2) > MOST_SHUFFLES:
        raise WslabError(f"{n:,} shuffles are too many; the limit is {MOST_SHUFFLES:,}.")
    random = np.random.default_rng(whole_number(seed, "The seed", 0))
    targets = _targets(sides, recipe, words, whole_number(min_count, "min_count"))
    bundles, in_first = _bundles(sides, random)
    contexts = _contexts(sides, recipe, targets)

    cells, frequencies, row_totals, column_totals, total = [], [], [], np.zeros(len(contexts)), 0.0
    for bundle in progress(bundles, doing="Counting documents"):
        part = count(bundle, recipe.context, targets, stop_words=recipe.stop_words).on(contexts)
        cells.append(part.matrix)
        frequencies.append(part.frequencies)
        row_totals.append(part.marginals.rows)
        column_totals, total = column_totals + part.marginals.columns, total + part.marginals.total
    stacked, seen, totals = sparse.vstack(cells, "csr"), np.array(frequencies), np.array(row_totals)
    orders = random.permuted(np.tile(np.arange(len(bundles)), (n, 1)), axis=1)

    found, farthest = np.full((len(targets), n + 1), np.nan), np.full(len(targets), np.nan)
    for row in progress(range(len(targets)), doing="Shuffling"):
        counts = stacked[row :: len(targets)]
        if counts.nnz and seen[in_first, row].any() and seen[~in_first, row].any():
            used = np.unique(counts.indices)
            marginals = Marginals(totals[:, row], column_totals[used], total)
            deals = np.vstack([in_first, _dealt(seen[:, row], in_first, orders)])
            found[row], farthest[row] = _distances(
                counts[:, used].toarray(), marginals, deals, recipe
            )
    change, shuffled = found[:, 0], pd.DataFrame(found[:, 1:])
    control, deviation = shuffled.mean(axis=1), shuffled.std(axis=1)
    as_large = shuffled.ge(change - 1e-9, axis=0).sum(axis=1)
    # A common word's vectors are alike by chance, and so have farther to move than a rare word's.
    room = (farthest - control).where(farthest - control > 1e-9)
    table = pd.DataFrame({"word": targets}).assign(
        frequency=in_first @ seen,
        other_frequency=~in_first @ seen,
        change=change,
        control=control,
        z=(change - control) / deviation.where(deviation > 1e-9),
        p=((1 + as_large) / (1 + shuffled.count(axis=1))).where(~np.isnan(change)),
        size=(change - control) / room,
        low=(change - control - ONE_SIDED * deviation) / room,
    )
    if min(len(side.documents) for side in sides) < FEWEST:
        table["p"] = np.nan
    _report_empty(table, sides)
    table = table.sort_values(["low", "change"], ascending=False, ignore_index=True)
    table = display.searched(table, f"Among {len(targets):,} words, each against {n:,} shuffles.")
    named = None if words is None else targets
    settings = {"recipe": recipe, "words": named, "min_count": min_count, "n": n, "seed": seed}
    return with_record(table, "shift", settings, corpus=sides[0], other=sides[1])


def _report_empty(table: pd.DataFrame, sides: tuple[Corpus, Corpus]) -> None:
    empty = table[table["change"].isna()]
    reasons = np.array(
        [
            "occur in neither corpus",
            f"occur only in the first corpus, {sides[0].name}",
            f"occur only in the other corpus, {sides[1].name}",
            "have no context with any weight in one of the corpora",
        ]
    )
    reason = reasons[(empty["frequency"] > 0) + 2 * (empty["other_frequency"] > 0)]
    for why, words in empty["word"].groupby(reason):
        warn(f"These words have no values, since they {why}: {display.some(list(words))}.")


def _checked(recipe: Any) -> Recipe:
    if not isinstance(recipe, Recipe):
        raise WslabError(f"{recipe!r:.60} is not a recipe; give one like ws.Recipe(dims=5_000).")
    if recipe.reduction or recipe.cutoff or recipe.weighting not in ROW_BY_ROW:
        raise WslabError(
            "Each shuffle's rows are weighted and compared as they are counted; give a recipe "
            "with no reduction and no cutoff, and a weighting such as 'ppmi'."
        )
    if not recipe.context.adds_up:
        raise WslabError(
            f"The counts of {recipe.context!r} are no sum over documents; use a window."
        )
    return recipe


def _targets(
    sides: tuple[Corpus, Corpus], recipe: Recipe, words: Iterable[str] | None, min_count: int
) -> list[str]:
    if words is not None:
        targets = list(dict.fromkeys(sides[w not in sides[0]].label(w) for w in as_words(words)))
    else:
        both = pd.concat([side.vocabulary for side in sides], axis=1, join="inner")
        both = both[(both.min(axis=1) >= min_count) & both.index.isin(recipe.vocabulary(sides[0]))]
        targets = list(both.sum(axis=1).nlargest(MOST_WORDS).index)
    if not targets:
        raise WslabError(f"No word occurs {min_count} times in both corpora; lower min_count.")
    return targets


def _contexts(sides: tuple[Corpus, Corpus], recipe: Recipe, targets: list[str]) -> pd.Index:
    """The commonest in the two together, so that neither side is favoured."""
    cuts: dict[str, Any] = {"min_count": recipe.min_count, "stop_words": recipe.stop_words}
    rows = targets[-1:] if recipe.context.has_fixed_columns else targets
    spaces = [count(side, recipe.context, rows, **cuts) for side in sides]
    totals = pd.concat(pd.Series(space.marginals.columns, space.columns) for space in spaces)
    ranked = totals.groupby(level=0).sum().sort_values(ascending=False, kind="stable")
    return ranked.index[: recipe.dims]


def _bundles(sides: tuple[Corpus, Corpus], random: Generator) -> tuple[list[Corpus], np.ndarray]:
    """What is shuffled, and whether each is of the first corpus."""
    numbers = [side.documents.index for side in sides]
    # Halves that were drawn in blocks have pieces of the same documents.
    is_cut = sides[0].store.fingerprint == sides[1].store.fingerprint and any(
        numbers[0].isin(numbers[1])
    )
    if is_few := min(map(len, numbers)) < FEWEST:
        warn(
            f"With under {FEWEST} documents on a side, blocks of 1,000 tokens are shuffled in their"
            " place. That describes these texts but is no test of others like them, so p is empty."
        )
    pieces = [side.pieces("blocks" if is_few or is_cut else "documents") for side in sides]
    each = max(1, sum(len(np.unique(units)) for _, units in pieces) / BUNDLES)
    bundles = []
    for side, (spans, units) in zip(sides, pieces, strict=True):
        distinct, unit = np.unique(units, return_inverse=True)
        bundle = random.permutation(len(distinct)) % max(FEWEST, round(len(distinct) / each))
        bundles.append([side.part(spans.taken(bundle[unit] == n)) for n in np.unique(bundle)])
    if min(map(len, bundles)) < 2:
        raise WslabError("Each side needs several documents or some thousands of words.")
    return bundles[0] + bundles[1], np.arange(sum(map(len, bundles))) < len(bundles[0])


def _dealt(frequencies: np.ndarray, in_first: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """For each order, the bundles that give the first side most nearly its real frequency."""
    drawn = frequencies[orders]
    so_far = drawn.cumsum(axis=1)
    taken = (so_far - drawn / 2 <= frequencies[in_first].sum()) | (so_far == drawn)
    taken &= so_far < frequencies.sum()  # each side gets some
    return np.take_along_axis(taken, orders.argsort(axis=1), axis=1)


def _distances(
    counts: Floats, marginals: Marginals, deals: np.ndarray, recipe: Recipe
) -> tuple[Floats, float]:
    """Between the two sides' rows, for each deal; and between such rows if they shared nothing.

    `counts` has a row for each bundle.
    """
    weight, distances = WEIGHTINGS[str(recipe.weighting)], []
    for sides in np.array_split(deals.astype(float), max(1, len(deals) // AT_ONCE)):
        a, b = (
            weight(side @ counts, marginals._replace(rows=side @ marginals.rows))
            for side in (sides, 1 - sides)
        )
        filled, apart = a.any(axis=1) & b.any(axis=1), np.full(len(a), np.nan)
        a, b = a[filled], b[filled]
        apart[filled] = metrics.distances(a, b, recipe.metric).diagonal()
        distances.append(apart)
    a, b = a[-10:], b[-10:]  # a few deals suffice, since under the cosine each gives 1
    disjoint = metrics.distances(np.hstack([a, 0 * b]), np.hstack([0 * a, b]), recipe.metric)
    return np.concatenate(distances), pd.Series(disjoint.diagonal()).mean()
