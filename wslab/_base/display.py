"""The HTML that objects show in a notebook. Every value is escaped here."""

from collections.abc import Mapping
from html import escape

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
    # The classes stop MathJax from reading dollar signs in a user's text.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><b>{escape(title)}</b>'
        f'<table style="margin:4px 0">{rows}</table>{body}</div>'
    )


def some(words: list[str], most: int = 12) -> str:
    """A list of words, shortened if it is long."""
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more
