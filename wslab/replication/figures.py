"""The figures that the papers print."""

import pandas as pd

from wslab._base.errors import WslabError, check_name
from wslab._base.paths import bundled


def published(paper: str | None = None, **where: object) -> pd.DataFrame:
    """The figures that a paper prints, or that all papers do, one in each row.

    Any column may be given a value to keep, or a list of them, as in `published("shaoul", ways=2)`.
    The columns are `paper`, `table`, `corpus`, `system`, `task`, `ways`, `window`, `setting`,
    `measure` and `value`.
    """
    files = {file.stem: file for file in sorted((bundled("data") / "published").glob("*.csv"))}
    if paper is not None:
        check_name(paper, files, "paper")
        files = {paper: files[paper]}
    numbers = {"ways": "Int64", "window": "Int64", "value": float}
    texts = dict.fromkeys(("table", "corpus", "system", "task", "setting", "measure"), str)
    tables = {name: pd.read_csv(file, dtype=texts | numbers) for name, file in files.items()}
    table = pd.concat(tables, names=["paper"]).reset_index("paper").fillna(dict.fromkeys(texts, ""))
    for column, wanted in where.items():
        check_name(column, table.columns, "column")
        table = table[table[column].isin(wanted if isinstance(wanted, list | tuple) else [wanted])]
    if table.empty:
        raise WslabError(f"No published figure has {where}; see published({paper!r}) for all.")
    return table.reset_index(drop=True)
