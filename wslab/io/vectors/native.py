"""wslab's own format for a space: a NumPy `.npz` archive, with no pickles.

`about` is JSON as bytes. The matrix is `dense`, or else `data`, `indices` and `indptr`.
`row_totals` and `column_totals` are the marginals, and `frequencies` is there if they are known.
"""

import json
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from scipy import sparse

from wslab._base.errors import WslabError

FORMAT = 1
SPARSE = ("data", "indices", "indptr")


def write(space: Any, path: Path) -> None:
    about = {
        "format": FORMAT,
        "rows": list(space.rows),
        "columns": list(space.columns),
        "total": space.marginals.total,
        "aliases": space.aliases,
        "metric": space.metric if isinstance(space.metric, str) else "cosine",
        "record": space.record,
    }
    arrays: dict[str, Any] = {
        "about": np.frombuffer(json.dumps(about).encode(), np.uint8),
        "row_totals": space.marginals.rows,
        "column_totals": space.marginals.columns,
    }
    if space.frequencies is not None:
        arrays["frequencies"] = space.frequencies
    if sparse.issparse(space.matrix):
        arrays |= {name: getattr(space.matrix, name) for name in SPARSE}
    else:
        arrays["dense"] = space.matrix
    with path.open("wb") as file:
        np.savez(file, **arrays)


def read(path: Path, limit: int | None) -> dict[str, Any]:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
            about = json.loads(saved["about"].tobytes())
            if about["format"] <= FORMAT:
                return _parts(about, saved)
    except (BadZipFile, EOFError, KeyError, ValueError, TypeError, RuntimeError):
        raise WslabError(
            f"{path} is damaged, or is no space of wslab's; get a whole copy."
        ) from None
    raise WslabError(f"A newer wslab wrote {path}; upgrade wslab to open it.")


def _parts(about: dict[str, Any], saved: Any) -> dict[str, Any]:
    if "dense" in saved:
        matrix = saved["dense"]
    else:
        shape = len(about["rows"]), len(about["columns"])
        matrix = sparse.csr_array(tuple(saved[name] for name in SPARSE), shape)
        matrix.check_format()
    return {
        "matrix": matrix,
        "marginals": (saved["row_totals"], saved["column_totals"], about["total"]),
        "frequencies": saved.get("frequencies"),
        **{name: about[name] for name in ("rows", "columns", "record", "aliases", "metric")},
    }
