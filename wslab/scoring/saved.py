"""A result that is read back from its file."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np

from wslab._base.display import Table
from wslab._base.errors import WslabError
from wslab.scoring.kinds import KINDS
from wslab.scoring.kinds.kind import Options, Outcome
from wslab.scoring.result import FORMAT, Result
from wslab.scoring.task import Task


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
        self.provenance, self.clusters, self.measure = saved, None, kind.measure
        self.model: Any = None
        self.task = Task(saved["task"]["name"], kind.name, self.items)
        vars(self.task)["fingerprint"] = saved["task"]["fingerprint"]  # of the task that was scored
        self.options = Options(seed=saved["seed"], **saved["options"])
        self.outcome = Outcome(self.items)
        self.varies_over = [over for over in kind.varies_over if over == "items"]

    @property
    def record(self) -> dict[str, Any]:
        return dict(self.provenance)


def load_result(path: str | os.PathLike[str]) -> Result:
    """A result that `Result.save` wrote.

    It has the scores, items, words and record, but no `model`. So its intervals and `compare` work
    over items, and not for a clustering. Nothing in the file is evaluated.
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
