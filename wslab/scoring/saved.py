"""A result that is read back from its file."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wslab._base.display import Table
from wslab._base.errors import WslabError
from wslab.scoring.kinds import KINDS
from wslab.scoring.kinds.kind import Options, Outcome
from wslab.scoring.result import FORMAT, Result
from wslab.scoring.task import Task


class _SavedTask(Task):
    """Its table is the judged items. The fingerprint is that of the task that was scored."""

    def __init__(self, saved: dict[str, Any], kind: str, items: pd.DataFrame) -> None:
        super().__init__(saved["name"], kind, items)
        vars(self)["fingerprint"] = saved["fingerprint"]


class SavedResult(Result):
    """It has the items and the record, but no model, and so no way to score again."""

    def __init__(self, saved: dict[str, Any]) -> None:
        self.items = Table(saved.pop("items"))
        self.items.attrs = self.details = saved["details"]
        self.words = Table(saved.pop("words")).astype({"frequency": "Int64"})
        if "cluster" in self.items:
            self.items["cluster"] = self.items["cluster"].astype("Int64")
        self.summary = {k: np.nan if v is None else v for k, v in saved["summary"].items()}
        self.measures = {name: value for name, value in self.summary.items() if name != "coverage"}
        # The file does not name the kind, and some kinds' items lack a column of their table.
        header = list(self.items)
        kind = max(
            (kind for kind in KINDS.values() if kind.measure in self.summary),
            key=lambda kind: (kind.accepts(header), len({*kind.columns} & {*header})),
        )
        self.saved, self.clusters, self.measure = saved, None, kind.measure
        self.model: Any = None
        self.task = _SavedTask(saved["task"], kind.name, self.items)
        self.options = Options(seed=saved["seed"], **saved["options"])
        self.outcome = Outcome(None, self.items, self.options, self.items)
        self.varies_over = [over for over in kind.varies_over if over == "items"]

    @property
    def provenance(self) -> dict[str, Any]:
        return {name: value for name, value in self.saved.items() if value is not None}

    @property
    def record(self) -> dict[str, Any]:
        return dict(self.saved)


def load_result(path: str | os.PathLike[str]) -> Result:
    """A result that `Result.save` wrote.

    Parameters
    ----------
    path
        The JSON file. Nothing in it is evaluated.

    Returns
    -------
    Result
        It has the scores, items, words and record, but no `model`. So its intervals and `compare`
        work over items, and not for a clustering.

    Examples
    --------
    >>> import wslab as ws
    >>> from tempfile import TemporaryDirectory
    >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke"])
    >>> result = ws.Recipe().score(toy, {"animal": ["owl", "bat"], "thing": ["cup"]})
    >>> with TemporaryDirectory() as folder:
    ...     result.save(f"{folder}/result.json")
    ...     ws.load_result(f"{folder}/result.json")
    <Result on your words: purity 1.000, entropy 0.000, coverage 1.000>
    """
    try:
        saved = json.loads(Path(path).expanduser().read_bytes())
        if saved["format"] <= FORMAT:
            return SavedResult(saved)
    except OSError as error:
        raise WslabError(f"{path} cannot be read ({error.strerror}); check its name.") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise WslabError(f"{path} is not a whole result; give a file from Result.save.") from None
    raise WslabError(f"A newer wslab saved {path}; upgrade wslab to open it.")
