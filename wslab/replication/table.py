"""The table of verdicts that ends a paper's notebook."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from wslab._base.errors import WslabError, check_name
from wslab._base.paths import bundled
from wslab.corpus.corpus import Corpus
from wslab.io.downloads import at_hand
from wslab.recorded import recorded
from wslab.replication.claim import FAILS, HOLDS, NO_DIFFERENCE, UNDECIDED, UNTESTABLE, Claim
from wslab.replication.evidence import Evidence
from wslab.scoring.stats.estimate import Estimate

CLAIMS_TYPE = "application/vnd.wslab.claims+json"
SHOWN = {
    HOLDS: "✓ holds",
    FAILS: "✗ fails",
    NO_DIFFERENCE: "= no difference that matters",
    UNDECIDED: "? undecided",
    UNTESTABLE: "– cannot be tested here",
}
KEY = (
    "Brackets are 95% intervals. A claim holds or fails if its whole interval lies inside or "
    "outside what it needs. But if all of it is within the margin of 0, the difference does not "
    "matter. Clusterings are judged on many tasks drawn from a pool of other words; the figure on "
    "the workshop’s own list is only shown. wiki-82m is 82 million words of Wikipedia."
)
# What data/claims.csv may say that a claim needs: whether a corpus has it, and what to say if not.
NEEDS: dict[str, tuple[Callable[[Corpus], object], str]] = {
    "parse": (lambda corpus: corpus.annotation.full, "it needs the whole corpus parsed"),
    "size": (lambda corpus: corpus.size >= 50_000_000, "its patterns need 50 million words"),
    "mcrae": (lambda _: at_hand("mcrae"), "it needs McRae's norms, not their stand-in"),
    "msrp": (lambda _: at_hand("msrp"), "it needs paraphrases, and entailments stand in"),
    "zeros": (lambda _: False, "the slides do not say what PMI gives a pair that was never seen"),
    "list": (lambda _: False, "the paper does not print the list"),
}

Found: TypeAlias = Evidence | Estimate | str


@dataclass(frozen=True, eq=False)
class Claims:
    """What `claims_table` and `verdicts` return; `table` has the rows as a DataFrame."""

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

        def noted(text: str, *notes: str) -> str:
            note = "; ".join(filter(None, notes))
            return text + f'<br><small style="opacity:.7">{note}</small>' * bool(note)

        name, table = escape(self.corpus["name"]), self.table.map(escape)
        heads = ["Claim", "Paper", "Workshop’s list", f"Ours, on {name}", "Needs", "Verdict"]
        heads.append("Recorded on wiki&#8209;82m")
        rows = [
            [
                noted(row["claim"], row.get("source", "")),
                row["paper"],
                row.get("listed", ""),
                noted(row["ours"], row["method"]),
                row["needs"].replace("; ", ";&nbsp;"),
                noted(f"<b>{SHOWN[row['verdict']]}</b>", row.get("problem", "")),
                noted(SHOWN.get(row.get("recorded"), ""), row.get("recorded_ours", "")),
            ]
            for row in table.to_dict("records")
        ]
        cells = pd.DataFrame(rows, columns=heads).loc[:, lambda columns: (columns != "").any()]
        lines = [line("th", *cells), *(line("td", *row) for row in cells.to_numpy())]
        return (
            '<table class="tex2jax_ignore mathjax_ignore" style="table-layout:auto">'
            f"{''.join(lines)}</table><p><small>{KEY}</small></p>"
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


def stated() -> pd.DataFrame:
    """Every claim, as it was stated before its test. One with no `source` is our own."""
    table = pd.read_csv(bundled("data") / "claims.csv", dtype={"printed": str})
    texts = dict.fromkeys(["source", "control", "needs"], "") | {"printed": "no figure"}
    return table.fillna(texts).astype(object).replace({np.nan: None})


def verdicts(
    corpus: Corpus, paper: str, evidence: Mapping[str, Found | Callable[[], Found]]
) -> Claims:
    """A verdict on each claim that `data/claims.csv` states for a paper.

    Parameters
    ----------
    corpus
        The text that our figures come from.
    paper
        Its name, as `published` takes it.
    evidence
        For each claim's `id`: `Evidence`, an estimate, or the reason why it cannot be tested. A
        function that returns one of these is called only if what the claim needs is at hand.

    Returns
    -------
    Claims
        Its `table` has the columns of `claims_table`, and `id`, `source`, `listed` (the value on
        the workshop's list), `problem`, and the verdict `recorded` on `wiki-82m`.

    Examples
    --------
    >>> verdicts(corpus, "katrenko", {"three": trials.score(formal, "nouns", 3)})  # doctest: +SKIP
    """
    claims = stated()
    check_name(paper, claims["paper"].unique(), "paper")
    claims = claims[claims["paper"] == paper].set_index("id")
    for name in evidence:
        check_name(name, claims.index, "claim")
    earlier = recorded("claims").query("of == @paper").set_index("id").fillna("")
    rows = []
    for name, row in claims.iterrows():
        found: Any = evidence.get(str(name))
        if row.needs in NEEDS and not NEEDS[row.needs][0](corpus):
            found = NEEDS[row.needs][1]
        if found is None:
            raise WslabError(f"The claim {name!r} has no evidence; give some, or a reason.")
        try:
            found = found() if callable(found) else found
        except WslabError as error:  # such as too few words left to cluster
            found = str(error)
        found = Estimate(np.nan, np.nan, np.nan, found) if isinstance(found, str) else found
        found = Evidence(found) if isinstance(found, Estimate) else found
        bounds = row[["above", "below", "margin"]].to_dict()
        claim = Claim(row.claim, found, row.printed, **bounds)
        shown = {"ours": "", "method": ""} if np.isnan(found.estimate.value) else {}
        rows.append(
            {"of": paper, "id": name, "source": row.source or "our own"}
            | claim.row()
            | shown
            | {
                "listed": "" if np.isnan(found.listed) else f"{round(found.listed, 3) + 0:g}",
                "problem": claim.problem,
                "recorded": earlier["verdict"].get(name, ""),
                "recorded_ours": earlier["problem"].get(name, "") or earlier["ours"].get(name, ""),
            }
        )
    return Claims(pd.DataFrame(rows), corpus.record())
