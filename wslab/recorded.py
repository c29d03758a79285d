"""Results that were recorded on a corpus too large to install."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from wslab._base.cache import cached
from wslab._base.display import Table
from wslab._base.errors import WslabError, check_name, look_up, whole_number
from wslab._base.paths import bundled
from wslab._base.spelling import as_list
from wslab.methods.contexts.cells import of_pairs
from wslab.spaces.space import Space
from wslab.weighting import Marginals

__all__ = ["recorded", "recorded_counts"]

REST = "*"  # in a table of counts: all other words, or all other contexts


def recorded(name: str) -> pd.DataFrame:
    """A table of `data/recorded/`, by its name without `.csv`. The README there explains each."""
    paths = sorted((bundled("data") / "recorded").iterdir())
    tables = {p.stem: [p] if p.suffix == ".csv" else sorted(p.glob("*.csv")) for p in paths}
    files = look_up(name, {key: files for key, files in tables.items() if files}, "recorded table")
    return Table(pd.concat(map(_read, files), ignore_index=True))


def recorded_counts(
    name: str, relations: str | Iterable[str] = ".*", dims: int | None = None
) -> Space:
    """The workshop's words, as counted on all of `wiki-82m` with every sentence parsed.

    `name` is a table of `data/recorded/counts/`, such as `"syntax-nouns"`. `relations` names those
    to keep, or is a regular expression for them, and `dims` keeps so many of the commonest
    contexts. A column is `relation:feature`, and the marginals are the whole corpus's.
    """
    files = sorted((bundled("data") / "recorded" / "counts").glob("*.csv.xz"))
    cells = _read(look_up(name, {f.name.split(".")[0]: f for f in files}, "table of counts"))
    words = pd.Index(sorted(set(cells["word"].unique()) - {REST}))
    known = cells["relation"].unique()
    if isinstance(relations, str):
        try:
            relations = list(filter(re.compile(relations).fullmatch, known))
        except re.error as error:
            raise WslabError(f"{relations!r} is no regular expression ({error}).") from None
    for relation in (relations := as_list(relations)):
        check_name(relation, known, "relation")
    cells = cells[cells["relation"].isin(relations)]
    if cells.empty:
        raise WslabError(f"No relation of {name} is chosen; choose from {', '.join(known)}.")
    cells = cells.assign(context=cells["relation"] + ":" + cells["feature"])
    totals = cells[cells["feature"] != REST].groupby("context")["count"].sum()
    totals = totals.sort_values(ascending=False, kind="stable")
    totals = totals if dims is None else totals[: whole_number(dims, "dims")]
    row, column = words.get_indexer(cells["word"]), totals.index.get_indexer(cells["context"])
    counts, kept = cells["count"].to_numpy(), row >= 0
    matrix, by_word = of_pairs(row[kept], column[kept], counts[kept], (len(words), len(totals)))
    marginals = Marginals(by_word, totals.to_numpy(float), float(counts.sum()))
    return Space(matrix, words, totals.index, marginals=marginals)


@cached
def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, keep_default_na=False, na_values=[""])  # "null" and "nan" are words
