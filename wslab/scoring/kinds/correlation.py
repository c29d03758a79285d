"""The workshop's second free-association task: correlation with the strength of association."""

from collections.abc import Sequence

import pandas as pd

from wslab.scoring.kinds.association import InParts, tested
from wslab.scoring.kinds.kind import Options, Outcome, Scorable
from wslab.scoring.kinds.rating import Rating


class Correlation(InParts, Rating):
    """Does similarity rise with the share of people who gave the response?"""

    columns = ("cue", "response", "strength")
    number_columns = ("strength",)
    gold_label = "share of people who gave the response"

    def accepts(self, header: Sequence[str]) -> bool:
        return super().accepts(header) and not {"type", "second"} & set(header)

    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        return super().judge(model, tested(table), options)
