"""The workshop's third free-association task: predicting people's first response."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from wslab._base.arrays import Floats
from wslab._base.errors import look_up
from wslab.scoring.kinds.association import InParts
from wslab.scoring.kinds.kind import (
    Columns,
    Options,
    Outcome,
    Scorable,
    item_distances,
    mean,
    nearer,
)
from wslab.scoring.kinds.pictures import Bars, Picture

# Among how many commonest words (or all) and the responses a response is ranked, and the last rank.
RANKINGS = {"peirsman": (10_000, 101), "wandmacher": (None, 100)}
USUAL = "peirsman"


class Prediction(InParts):
    """How far down the cue's neighbours does people's first response come?

    The cue is no candidate, and a tie goes against the response.
    """

    measure = "mean_rank"
    lower_is_better = True
    columns = ("cue", "response")
    unless = ("type",)
    worst = "a pair with a missing word gets the last rank"

    def own_options(self, levels: Sequence[int]) -> dict[str, Any]:
        return {"ranking": USUAL}

    def candidates(self, ranking: str | None) -> int | None:
        return look_up(ranking or USUAL, RANKINGS, "ranking")[0]

    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        table, cap = self.tested(table), RANKINGS[options.ranking or USUAL][1]
        cues, label = list(table["cue"]), options.candidates.label
        to_response = item_distances(model, cues, table["response"], options.metric)
        neighbours = options.candidates.nearest(cues, cap, options.metric, table["response"])
        response = np.array([label(word) for word in table["response"]], object)
        found = np.strings.lower(neighbours.words.astype(str))  # `Cat` is no rival of `cat`
        own = np.strings.lower(np.array([response, list(map(label, cues))], str))
        rivals = (found != "") & (found != own[..., None]).all(axis=0)
        rank = 1 + (rivals & ~nearer(to_response, neighbours.distances)).sum(axis=1)
        # A response with the cue's own lemma is no candidate, and an endless distance no answer.
        is_ranked = np.isfinite(to_response[:, 0]) & (response != [label(cue) for cue in cues])
        items = table.assign(
            nearest=neighbours.words[:, 0],
            rank=np.where(is_ranked, np.minimum(rank, cap), cap),
            covered=~np.isnan(to_response[:, 0]),
        )
        items.attrs = {"candidates": neighbours.searched, "last_rank": cap}
        return Outcome(items)

    def measures(self, items: Columns) -> dict[str, float]:
        rank = items["rank"]
        return {"mean_rank": mean(rank), "first": mean(rank == 1), "top_10": mean(rank <= 10)}

    def item_scores(self, items: pd.DataFrame) -> Floats:
        return -items["rank"].to_numpy(float)

    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        ranks = np.arange(1, max(items.attrs["candidates"], 2))  # the cue is not among them
        scores = self.measures({"rank": np.minimum(ranks, items.attrs["last_rank"])})
        return scores, "the candidates in a random order"

    def picture(self, outcome: Outcome, view: str | None) -> Picture:
        covered, last = outcome.items["covered"], outcome.items.attrs["last_rank"]
        bands = ["1", "2", "3 to 5", "6 to 10", "11 to 30", f"31 to {last - 1}", f"{last} or worse"]
        edges = [0, 1, 2, 5, 10, 30, last - 1, last]
        ranks = pd.cut(outcome.items["rank"][covered], edges, labels=bands).value_counts()
        counts = pd.Series({**ranks[bands], "missing": (~covered).sum()}, name="cues")
        return Bars(counts, "The rank of people's first response")

    def facts(self, items: pd.DataFrame, options: Options) -> dict[str, str]:
        among = "{candidates:,} candidates, last rank {last_rank}".format(**items.attrs)
        return {"ranking": f"{str(options.ranking).title()}'s rule: {among}"}
