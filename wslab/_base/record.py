"""The record that a table keeps of how it was made."""

import json
from typing import Any

import numpy as np
import pandas as pd

from wslab._base.settings import Setting
from wslab._base.version import __version__


def with_record(
    table: pd.DataFrame, made_by: str, settings: dict[str, Any], **sources: Any
) -> pd.DataFrame:
    """The table, with its function, settings, sources and version as JSON in `attrs["record"]`.

    A source is a corpus, a space or a frequency list (a Series or a dict).
    """
    record = {"made_by": made_by, "settings": settings, "version": __version__}
    record |= {name: _of_source(source) for name, source in sources.items()}
    table.attrs["record"] = json.loads(json.dumps(record, default=_plain))
    return table


def _of_source(source: Any) -> Any:
    if isinstance(source, pd.Series | dict):
        counts = pd.Series(source)
        fingerprint = f"{pd.util.hash_pandas_object(counts.astype(float)).sum():016x}"
        return {"name": "a frequency list", "fingerprint": fingerprint, "tokens": counts.sum()}
    record = getattr(source, "record", None)
    return record() | source.document_record if callable(record) else record


def _plain(value: Any) -> Any:
    if isinstance(value, Setting):
        return {"code": repr(value), **value.record()}
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else repr(value)
