"""A paper's tables: the figures that it prints, and our verdicts on its claims."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from wslab._base.display import html_table
from wslab._base.errors import WslabError, check_name, look_up
from wslab._base.paths import bundled
from wslab.corpus.corpus import Corpus
from wslab.io.downloads import at_hand
from wslab.recorded import recorded
from wslab.replication.claim import FAILS, HOLDS, NO_DIFFERENCE, UNDECIDED, UNTESTABLE, Claim
from wslab.replication.evidence import Evidence
from wslab.scoring.stats.estimate import Estimate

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
# What data/claims/ may say that a claim needs: whether a corpus has it, and what to say if not.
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

    def _repr_html_(self) -> str:
        def noted(text: str, note: str) -> str:
            return f'{text}<br><small style="opacity:.7">{note}</small>' if note else text

        cells = pd.DataFrame(
            {
                "Claim": noted(row["claim"], row.get("source", "")),
                "Paper": row["paper"],
                "Workshop’s list": row.get("listed", ""),
                f"Ours, on {escape(self.corpus['name'])}": noted(row["ours"], row["method"]),
                "Needs": row["needs"].replace("; ", ";&nbsp;"),  # no line ends after &gt;
                "Verdict": noted(f"<b>{SHOWN[row['verdict']]}</b>", row.get("problem", "")),
                "Recorded on wiki&#8209;82m": noted(
                    SHOWN.get(row.get("recorded", ""), ""), row.get("recorded_ours", "")
                ),
            }
            for row in self.table.map(escape).to_dict("records")
        )
        return html_table(cells.loc[:, (cells != "").any()]) + f"<p><small>{KEY}</small></p>"


def claims_table(corpus: Corpus, claims: Iterable[Claim]) -> Claims:
    """Each claim with the paper's figure, ours with its interval, and the verdict.

    A notebook shows it as a table. Its `table` is a DataFrame with the columns `claim`, `paper`,
    `ours`, `needs`, `verdict` and `method`.
    """
    return Claims(pd.DataFrame([claim.row() for claim in claims]), corpus.record())


def stated() -> pd.DataFrame:
    """Every claim, as it was stated before its test. One with no `source` is our own."""
    files = sorted((bundled("data") / "claims").glob("*.csv"))
    tables = {file.stem: pd.read_csv(file, dtype={"printed": str}) for file in files}
    table = pd.concat(tables, names=["paper"]).reset_index("paper").reset_index(drop=True)
    texts = dict.fromkeys(["source", "control", "needs"], "") | {"printed": "no figure"}
    return table.fillna(texts).astype(object).replace({np.nan: None})


def verdicts(
    corpus: Corpus, paper: str, evidence: Mapping[str, Found | Callable[[], Found]]
) -> Claims:
    """A verdict on each claim that `data/claims/` states for a paper.

    `evidence` has, for each claim's `id`, `Evidence`, an estimate, or the reason why it cannot be
    tested. A function that returns one of these is called only if the claim's needs are met. The
    `table` has the columns of `claims_table`, and `id`, `source`, `listed` (the value on the
    workshop's list), `problem`, and the verdict `recorded` on `wiki-82m`.
    """
    claims = stated()
    check_name(paper, claims["paper"].unique(), "paper")
    claims = claims[claims["paper"] == paper].set_index("id")
    for name in evidence:
        check_name(name, claims.index, "claim")
    earlier = recorded("claims").query("of == @paper").set_index("id").fillna("")
    rows = [
        {"of": paper, "id": name}
        | judged(corpus, row, evidence.get(str(name)))
        | {
            "recorded": earlier["verdict"].get(name, ""),
            "recorded_ours": earlier["problem"].get(name, "") or earlier["ours"].get(name, ""),
        }
        for name, row in claims.iterrows()
    ]
    return Claims(pd.DataFrame(rows), corpus.record())


def judged(corpus: Corpus, row: pd.Series, found: Any) -> dict[str, str]:
    """One stated claim with its verdict, from evidence as `verdicts` takes it."""
    if row.needs in NEEDS and not NEEDS[row.needs][0](corpus):
        found = NEEDS[row.needs][1]
    if found is None:
        raise WslabError(f"The claim {row.name!r} has no evidence; give some, or a reason.")
    try:
        found = found() if callable(found) else found
    except WslabError as error:  # such as too few words left to cluster
        found = str(error)
    found = Estimate(np.nan, np.nan, np.nan, found) if isinstance(found, str) else found
    found = Evidence(found) if isinstance(found, Estimate) else found
    claim = Claim(
        row.claim, found, row.printed, above=row.above, below=row.below, margin=row.margin
    )
    shown = {"ours": "", "method": ""} if np.isnan(found.estimate.value) else {}
    listed = "" if np.isnan(found.listed) else f"{round(found.listed, 3) + 0:g}"
    more = {"listed": listed, "problem": claim.problem}
    return {"source": row.source or "our own"} | claim.row() | shown | more


def published(paper: str | None = None, **where: object) -> pd.DataFrame:
    """The figures that a paper prints, or that all papers do, one in each row.

    Any column may be given a value to keep, or a list of them, as in `published("shaoul", ways=2)`.
    The columns are `paper`, `table`, `corpus`, `system`, `task`, `ways`, `window`, `setting`,
    `measure` and `value`.
    """
    files = {file.stem: file for file in sorted((bundled("data") / "published").glob("*.csv"))}
    if paper is not None:
        files = {paper: look_up(paper, files, "paper")}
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
