"""A widget in which the reader judges extractions as hits or misses."""

import os
from functools import partial
from hashlib import sha256
from html import escape

import ipywidgets as widgets
import pandas as pd

from wslab._base.errors import WslabError, check_name, whole_number
from wslab.corpus.concordance import citing_columns, quoted
from wslab.io.tables import column_name
from wslab.ui.widgets.live import Html, Live, Page, alert, control_box
from wslab.ui.widgets.mark_file import HIT, MISS, MarkFile

UNMARKED = "?"
CONTEXT = ["left", "word", "right"]


class Marking(Live):
    """The widget that `mark` returns."""

    def __init__(self, sample: pd.DataFrame, file: MarkFile, by: str | None) -> None:
        self._sample, self._file, self._by = sample, file, by
        file.marks()  # a foreign file is refused before anything is marked
        names = list(sample[by].unique()) if by and len(sample) else ["all"]
        self._group = widgets.Dropdown(options=names, description=by or "")
        self.status = widgets.HTML()
        self._list = widgets.VBox(layout={"height": "400px", "overflow": "hidden auto"})
        self._filling = False
        # The buttons are not among the controls: operating those in a test must make no marks.
        controls = {by: self._group} if by else {}
        super().__init__([control_box([*controls.values()]), self.status, self._list], controls, [])
        self._fill()
        self._group.observe(self._fill, "value")

    def marks(self) -> pd.DataFrame:
        """The extractions of the sample that have a mark, with the column `hit`, true or false."""
        marks = self._sample.index.map(self._file.marks())
        return self._sample.assign(hit=marks == HIT)[marks.isin([HIT, MISS])].reset_index(drop=True)

    def snapshot(self) -> Page:
        shown = self._shown()
        rows = "".join(
            f"<p>hit / miss &emsp; {self._line(shown.loc[i])}</p>" for i in shown.index[:5]
        )
        note = f"The first of {len(shown)} extractions to mark."
        return Page(above=f"<p><i>{note}</i></p>{rows}", text=note)

    def _shown(self) -> pd.DataFrame:
        sample = self._sample
        return sample[sample[self._by] == self._group.value] if self._by else sample

    def _line(self, row: "pd.Series | pd.DataFrame") -> Html:
        about = [
            escape(str(cell)) for name, cell in row.items() if name not in (self._by, *CONTEXT)
        ]
        quote = quoted(*(str(row[part]) for part in CONTEXT))
        return Html(f'<b>{" → ".join(about)}</b> &ensp; <span style="opacity:.8">{quote}</span>')

    def _fill(self, *_: object) -> None:
        rows = [self._row(str(key), row) for key, row in self._shown().iterrows()]
        self._list.children, self.buttons = rows, [row.children[0] for row in rows]
        self._show_marks()

    def _row(self, key: str, cells: pd.Series) -> widgets.HBox:
        buttons = widgets.ToggleButtons(
            options=[UNMARKED, HIT, MISS],
            style={"button_width": "52px"},
            layout={"flex": "0 0 180px"},
        )
        buttons.observe(lambda change: self._save(key, change.new, cells), "value")
        text = widgets.HTML(self._line(cells), layout={"flex": "1 1 0"}).add_class("mathjax_ignore")
        return widgets.HBox([buttons, text]).add_class("wslab-extraction")

    def _save(self, key: str, mark: str, cells: pd.Series) -> None:
        if self._filling:
            return
        try:
            self._file.save(key, "" if mark == UNMARKED else mark, cells.to_dict())
        except (WslabError, OSError) as error:
            self._show_marks(f"Not saved: {error}")
        else:
            self._show_marks()

    def _show_marks(self, problem: str = "") -> None:
        """Make the buttons and the tally say what the file says."""
        try:
            saved = self._file.marks()
        except WslabError as error:
            saved, problem = {}, problem or str(error)
        marks = [saved.get(key) for key in self._shown().index]
        self._filling = True
        for buttons, mark in zip(self.buttons, marks, strict=True):
            buttons.value = mark if mark in (HIT, MISS) else UNMARKED
        self._filling = False
        hits, marked = marks.count(HIT), marks.count(HIT) + marks.count(MISS)
        precision = f", precision {hits / marked:.0%}" if marked else ""
        tally = f"{marked} of {len(marks)} marked{precision}. Marks are kept in {self._file.name}."
        damage = alert(self._file.damage) if self._file.damage else ""
        self.status.value = alert(problem) if problem else damage + escape(tally)


def mark(
    extractions: pd.DataFrame,
    path: str | os.PathLike[str],
    *,
    by: str | None = None,
    n: int = 50,
    seed: int = 0,
) -> Marking:
    """A widget that shows a sample of extractions in context, to be marked as hits or misses.

    `extractions` has the columns left, word and right, and others that say what was extracted.
    The sample has `n` rows, or `n` for each value of the column `by`. Each click is saved at once
    in the CSV file `path`, as the columns format, id and mark beside the row's own, and earlier
    marks come back. If the file is damaged while the widget is open, the next click restores it.
    `widget.marks()` gives the marked rows, with the column `hit`.
    """
    # A line keeps its id, and so its mark, when the corpus gains metadata.
    extractions = extractions.drop(columns=[c for c in citing_columns(extractions) if c != by])
    table = extractions.rename(columns=str).astype(str).drop_duplicates()
    for column in [*CONTEXT, by] if by else CONTEXT:
        check_name(column, table.columns, "column")
    if reserved := {"format", "id", "mark", "hit"} & set(map(column_name, table.columns)):
        raise WslabError(f"The column {min(reserved)!r} is needed for the marks; rename yours.")
    # The letter keeps a spreadsheet from reading the id as a number.
    table.index = pd.Index(["x" + _digest(*row) for row in table.to_numpy()], dtype=object)
    # Ordered by digest, a sample keeps most of its lines when the table gains or loses a few.
    table = table.loc[sorted(table.index, key=partial(_digest, seed))]
    n = whole_number(n, "The number of extractions")
    if by:
        order = {name: i for i, name in enumerate(extractions[by].astype(str).unique())}
        table = table.sort_values(by, key=lambda names: names.map(order), kind="stable")
    return Marking(table.groupby(by).head(n) if by else table.head(n), MarkFile(path), by)


def _digest(*parts: object) -> str:
    return sha256("\0".join(map(str, parts)).encode()).hexdigest()[:16]
