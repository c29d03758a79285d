"""Results that were recorded on a corpus too large to install."""

import pandas as pd

from wslab._base.errors import look_up
from wslab._base.paths import bundled

__all__ = ["recorded"]


def recorded(name: str) -> pd.DataFrame:
    """A table of `data/recorded/`, whose README says how each was made.

    Parameters
    ----------
    name
        The file's name, without `.csv`.

    Returns
    -------
    pandas.DataFrame
        Each table has its own columns.

    Examples
    --------
    >>> from wslab.recorded import recorded
    >>> list(recorded("qualia-counts").columns)
    ['word', 'feature', 'count']
    """
    files = {file.stem: file for file in sorted((bundled("data") / "recorded").glob("*.csv"))}
    path = look_up(name, files, "recorded table")
    return pd.read_csv(path, keep_default_na=False, na_values=[""])  # "null" and "nan" are words
