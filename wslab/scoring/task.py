"""A task is a plain table, whose kind is known by its columns."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from wslab._base import display
from wslab._base.errors import WslabError
from wslab.io.cells import numbers, one_spelling, text
from wslab.io.tables import column_name, naming, tidy
from wslab.scoring.kinds import KINDS
from wslab.scoring.kinds.kind import Kind

SYNONYMS = {"similarity": "score", "rating": "score", "distractor": "distractor1"}


@dataclass(frozen=True, eq=False)
class Task:
    """Test items with their gold answers. Get one from `load_task`.

    It has a `name`, a `kind`, and a `note` on what a reader of a score should know.
    """

    name: str
    kind: str
    _table: pd.DataFrame = field(repr=False)
    note: str = field(default="", repr=False)
    _default_ways: int | None = field(default=None, repr=False)

    @property
    def scorer(self) -> Kind:
        """What knows how to score and show a task of this kind."""
        return KINDS[self.kind]

    @property
    def table(self) -> pd.DataFrame:
        """A copy of the items, to edit and hand to `load_task`."""
        return self._table.copy()

    @property
    def words(self) -> list[str]:
        """Each word of the task, once."""
        cells = self.scorer.words_in(self._table).to_numpy().ravel()
        return [word for word in dict.fromkeys(cells) if word]

    @property
    def levels(self) -> dict[int, str]:
        """For clustering: each number of classes and its column, the default first."""
        levels = self.scorer.levels(self._table)
        return dict(sorted(levels.items(), key=lambda level: level[0] != self._default_ways))

    def training(self) -> "Task":
        """The items whose `part` is `train`, as a task of their own on which to tune settings."""
        table = self.scorer.training(self._table)
        if table.empty:
            raise WslabError(f"{self.name} has no training part; tune on other items.")
        return from_table(f"{self.name} (training part)", table, self.note)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for equal items. It is a key of caches and sweep files."""
        items = self._table.to_csv(index=False, lineterminator="\n")
        return hashlib.sha256(items.encode()).hexdigest()[:16]

    def _repr_html_(self) -> str:
        facts = {"kind": self.kind, "items": f"{len(self._table):,}", "note": self.note}
        return display.card(f"Task {self.name}", facts, self._table.head())


def kind_of(header: Sequence[str]) -> Kind | None:
    names = [_renamed(name, header) for name in header]
    return next((kind for kind in KINDS.values() if kind.accepts(names)), None)


def no_kind(what: str) -> WslabError:
    layouts = "; or ".join(", ".join(kind.columns) for kind in KINDS.values())
    return WslabError(f"{what} has no header that names a kind of task; use the columns {layouts}.")


def from_table(name: str, frame: pd.DataFrame, note: str = "", ways: int | None = None) -> Task:
    """Tidy and check a table."""
    header = [column_name(column) for column in frame.columns]
    kind = kind_of(header)
    if kind is None:
        raise no_kind(f"The table with the columns {', '.join(map(str, frame.columns))}")
    frame = tidy(frame)
    names = pd.Index([_renamed(column_name(column), header) for column in frame.columns])
    table = frame.set_axis(names, axis=1).copy()
    if not table.columns.is_unique:
        repeated = table.columns[table.columns.duplicated()][0]
        both = " and ".join(repr(str(c)) for c in frame.columns[names == repeated])
        raise WslabError(f"{name} has two columns for its {repeated}, {both}; keep one.")
    cells, table.attrs = table.astype(object).map(text).astype(object), {}
    if table.empty:
        raise WslabError(f"{name} has no items; put some rows below its header.")

    for column in table.columns:
        optional, fault = re.fullmatch(kind.may_be_empty, column), "fill the cell or remove the row"
        is_word, bad = re.fullmatch(kind.word_columns, column), cells[column] == ""
        if column in kind.number_columns:
            with naming(name):
                table[column] = numbers(list(cells[column]), frame.attrs.get("thousands", ","))
            bad, fault, optional = ~np.isfinite(table[column]), "give a number", None
        elif optional or is_word or column in kind.columns:
            table[column] = cells[column] if is_word else one_spelling(cells[column]).astype(object)
        else:
            continue
        if bad.any() and not optional:
            row, cell = next(iter(cells[column][bad.to_numpy()].items()))
            place = f"{cells.index.name or 'row'} {row}".capitalize()
            raise WslabError(f"{place} of {name} has {cell!r} as its {column}; {fault}.")
    return Task(name, kind.name, kind.checked(table).reset_index(drop=True), note, ways)


def _renamed(name: str, header: Sequence[str]) -> str:
    return SYNONYMS[name] if name in SYNONYMS and SYNONYMS[name] not in header else name
