"""A paper's printed figures, and the table that tests its claims on our corpus."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from wslab._base.errors import WslabError, check_name
from wslab._base.paths import bundled
from wslab.corpus.corpus import Corpus
from wslab.scoring.result import Result
from wslab.scoring.stats.estimate import Estimate

__all__ = ["Claim", "Estimate", "claims_table", "published"]

HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "undecided on this corpus"
MARKS = {HOLDS: "✓", FAILS: "✗", UNDECIDED: "?"}
CLAIMS_TYPE = "application/vnd.wslab.claims+json"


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


@dataclass(frozen=True)
class Claim:
    """A paper's claim, as a range in which our estimate should lie.

    It holds if our whole interval is inside the range, does not hold if it is clear of the range
    and its bounds, and is otherwise undecided. With neither bound, the claim is that the estimate
    is above 0.

    Parameters
    ----------
    text
        The claim, in words that make clear what is estimated.
    ours
        An estimate, such as `ws.compare` gives; or a result, for its headline score.
    paper
        The paper's figure, where it prints one.
    above, below
        The bounds, which are themselves outside the range.

    Examples
    --------
    >>> from wslab.replication import Claim, Estimate
    >>> Claim("Wide windows win", Estimate(0.1, -0.05, 0.2, "bootstrap")).verdict
    'undecided on this corpus'
    """

    text: str
    ours: Estimate | Result
    paper: str | float = "no figure"
    _: KW_ONLY
    above: float | None = None
    below: float | None = None

    @cached_property
    def estimate(self) -> Estimate:
        """Our value with its interval; for a result, those of its headline score."""
        if isinstance(self.ours, Estimate):
            return self.ours
        if not isinstance(self.ours, Result):
            raise WslabError(f"{self.ours!r:.40} has no interval; give a result or an Estimate.")
        ends, measure = self.ours.interval(), self.ours.measure
        low, high = map(float, ends.loc[measure])
        return Estimate(self.ours.summary[measure], low, high, ends.attrs["method"])

    @property
    def verdict(self) -> str:
        """`holds`, `does not hold` or `undecided on this corpus`."""
        above, below = self._bounds()
        ours = self.estimate
        # Resampled scores lean low, so an interval can miss its own value: both must agree.
        ends = np.array([ours.low, ours.value, ours.high]).round(12)
        if ((above < ends) & (ends < below)).all():
            return HOLDS
        if ours.method != "exact" and np.isin(ends, [above, below]).any():
            return UNDECIDED  # two models that tie, or differ in an item or two
        return FAILS if (ends <= above).all() or (ends >= below).all() else UNDECIDED

    def _bounds(self) -> tuple[float, float]:
        if self.above is None:
            return (0, np.inf) if self.below is None else (-np.inf, self.below)
        return self.above, np.inf if self.below is None else self.below

    def row(self) -> dict[str, str]:
        above, below = self._bounds()
        sides = [
            f"> {above:.3g}" if above > -np.inf else "",
            f"< {below:.3g}" if below < np.inf else "",
        ]
        return {
            "claim": self.text,
            "paper": self.paper if isinstance(self.paper, str) else f"{self.paper:g}",
            "ours": str(self.estimate),
            "needs": " and ".join(filter(None, sides)),
            "verdict": self.verdict,
            "method": self.estimate.method,
        }


@dataclass(frozen=True, eq=False)
class Claims:
    """What `claims_table` returns; `table` has the rows as a DataFrame."""

    table: pd.DataFrame
    corpus: dict[str, Any]

    def __repr__(self) -> str:
        return "\n".join(f"{row.verdict}: {row.claim}" for row in self.table.itertuples())

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        # The JSON lets the scorecard be gathered from executed notebooks.
        record = {"corpus": self.corpus, "claims": self.table.to_dict("records")}
        return {"text/html": self._html(), CLAIMS_TYPE: record}

    def _html(self) -> str:
        def line(tag: str, *cells: str) -> str:
            style = 'style="text-align:left;vertical-align:top"'
            return "<tr>" + "".join(f"<{tag} {style}>{cell}</{tag}>" for cell in cells) + "</tr>"

        ours = f"Ours, on {escape(self.corpus['name'])}"
        lines = [line("th", "Claim", "Paper", ours, "Needs", "Verdict")]
        for row in self.table.map(escape).itertuples():
            estimate = f'{row.ours}<br><small style="opacity:.7">{row.method}</small>'
            verdict = f"<b>{MARKS[row.verdict]}&nbsp;{row.verdict}</b>"
            needs = row.needs.replace("; ", ";&nbsp;")
            lines.append(line("td", row.claim, row.paper, estimate, needs, verdict))
        return (
            '<table class="tex2jax_ignore mathjax_ignore" style="table-layout:auto">'
            f"{''.join(lines)}</table>"
        )


def claims_table(corpus: Corpus, claims: Iterable[Claim]) -> Claims:
    """Each claim with the paper's figure, ours with its interval, and the verdict.

    Parameters
    ----------
    corpus
        The text that our figures come from.
    claims
        The claims, in the order to show them.

    Returns
    -------
    Claims
        A notebook shows it as a table. Its `table` is a DataFrame with the columns `claim`,
        `paper`, `ours`, `needs`, `verdict` and `method`.

    Examples
    --------
    >>> import wslab as ws
    >>> from wslab.replication import Claim, Estimate, claims_table
    >>> toy = ws.Corpus.from_texts(["an owl flies", "the owl hoots"])
    >>> owls = Estimate.exact(toy.frequency("owl"))
    >>> claims_table(toy, [Claim("Owls recur", owls, above=1)])
    holds: Owls recur
    """
    return Claims(pd.DataFrame([claim.row() for claim in claims]), corpus.record())
