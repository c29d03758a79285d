"""The figures that the papers print."""

import pandas as pd

from wslab._base.errors import WslabError, check_name
from wslab._base.paths import bundled


def published(paper: str | None = None, **where: object) -> pd.DataFrame:
    """The figures that a paper prints, or that all papers do, one in each row.

    Parameters
    ----------
    paper
        Its name, such as `"shaoul"`; by default every paper.
    **where
        For any column, the value to keep, or a list of values.

    Returns
    -------
    pandas.DataFrame
        The columns are `paper`, `table`, `corpus`, `system`, `task`, `ways`, `window`, `setting`,
        `measure` and `value`.

    Examples
    --------
    >>> from wslab.replication import published
    >>> figures = published("shaoul", system="original HAL", task="nouns", ways=2)
    >>> figures[["measure", "value"]]
       measure  value
    0  entropy  0.931
    1   purity  0.545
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
