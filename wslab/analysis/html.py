"""A table of marked-up text, for a notebook."""

import pandas as pd

from wslab._base.display import without_maths


def html_table(cells: pd.DataFrame) -> str:
    """A left-aligned table. Its cells and headers are HTML, which the caller has escaped."""
    html = cells.to_html(index=False, escape=False, border=0)
    left = 'style="text-align:left;vertical-align:top;max-width:none"'
    html = html.replace("<td>", f"<td {left}>").replace("<th>", f"<th {left}>")
    return without_maths(html.replace("<table ", '<table style="table-layout:auto;margin-left:0" '))
