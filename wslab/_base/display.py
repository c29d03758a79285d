"""The HTML that objects show in a notebook. Every plain value is escaped here."""

from collections.abc import Mapping
from html import escape
from typing import Any

import pandas as pd


def card(title: str, facts: Mapping[str, object], table: pd.DataFrame | None = None) -> str:
    """A heading, some named facts, and perhaps a table."""
    cell = "text-align:left;padding:2px 12px 2px 0;vertical-align:top"
    rows = "".join(
        f'<tr style="background:none"><td style="{cell};opacity:.7">{escape(name)}</td>'
        f'<td style="{cell}">{escape(str(value))}</td></tr>'
        for name, value in facts.items()
        if value != ""
    )
    body = "" if table is None else table.to_html(border=0, float_format="{:.3g}".format)
    return without_maths(f'<b>{escape(title)}</b><table style="margin:4px 0">{rows}</table>{body}')


def without_maths(html: str) -> str:
    """HTML in which MathJax does not read a user's dollar signs as a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def some(words: list[str], most: int = 12) -> str:
    """A list of words, shortened if it is long."""
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(map(str, words[:most])) + more


class Table(pd.DataFrame):
    """A DataFrame whose text stays text in a notebook. So does any table that is made from it."""

    @property
    def _constructor(self) -> Any:
        return type(self)

    def _repr_html_(self) -> str | None:
        html = super()._repr_html_()  # type: ignore[misc]
        return html and without_maths(html)


class Found(Table):
    """A table from a search, whose HTML says where it searched and how frequent each word is.

    The frequencies are no column, since programs unpack a row as a word and its value.
    """

    _metadata = ["frequency_of"]  # noqa: RUF012 (pandas' hook: what a derived table inherits)
    frequency_of: pd.Series | None = None

    def shown(self) -> pd.DataFrame:
        """A plain table, with the frequencies as long as the first column has the words."""
        table, known = pd.DataFrame(self), self.frequency_of
        if known is None or table.empty or "frequency" in table:
            return table
        words = table.iloc[:, 0]
        return table.assign(frequency=words.map(known)) if words.isin(known.index).all() else table

    def _repr_html_(self) -> str | None:
        html = self.shown()._repr_html_()  # type: ignore[operator]
        return html and without_maths(f"{html}<p>{escape(self.attrs.get('among', ''))}</p>")


def searched(table: pd.DataFrame, among: str, frequencies: pd.Series | None = None) -> pd.DataFrame:
    """The table with a sentence, in `attrs["among"]`, on which words were searched."""
    found = Found(table)
    found.attrs["among"], found.frequency_of = among, frequencies
    return found


def html_table(cells: pd.DataFrame) -> str:
    """A left-aligned table. Its cells and headers are HTML, which the caller has escaped."""
    html = cells.to_html(index=False, escape=False, border=0)
    left = 'style="text-align:left;vertical-align:top;max-width:none"'
    html = html.replace("<td>", f"<td {left}>").replace("<th>", f"<th {left}>")
    return without_maths(html.replace("<table ", '<table style="table-layout:auto;margin-left:0" '))
