"""The tables of docs/scorecard.md. The prose above a mark is left alone."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import nbformat
import pandas as pd

from wslab.recorded import recorded
from wslab.replication.claim import FAILS, HOLDS, NO_DIFFERENCE, UNTESTABLE
from wslab.replication.table import CLAIMS_TYPE, SHOWN, stated

ROOT = Path(__file__).resolve().parents[1]
MARK = "<!-- The rest is written by scripts/write_reference.py. -->"


def claims_in(folder: Path) -> pd.DataFrame:
    """The claims tables of some executed notebooks."""
    return pd.DataFrame(
        {"notebook": path.stem, **claim}
        for path in sorted(folder.glob("*.ipynb"))
        for cell in nbformat.read(path, as_version=4).cells
        for output in cell.get("outputs", [])
        for claim in output.get("data", {}).get(CLAIMS_TYPE, {}).get("claims", [])
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(re.sub(r"([|<])", r"\\\1", str(cell)) for cell in cells) + " |"

    return ["", line(header), "|---" * len(header) + "|", *map(line, rows)]


def _page(name: str, lines: list[str]) -> str:
    prose = (ROOT / "docs" / name).read_text("utf-8").partition(MARK)[0]
    return "\n".join([prose + MARK, *lines]) + "\n"


def _counts(name: str, claims: pd.DataFrame) -> list[object]:
    found = claims["verdict"].value_counts().reindex(list(SHOWN), fill_value=0)
    tested, decided = len(claims) - found[UNTESTABLE], found[[HOLDS, FAILS, NO_DIFFERENCE]].sum()
    return [name, *found, f"{decided} of {tested} ({decided / tested:.0%})", f"{tested / 40:.1f}"]


def _verdict(claim: pd.Series) -> str:
    mark = SHOWN[claim["verdict"]][0]
    return f"{mark} {claim['problem'] or claim['ours']}"


def scorecard() -> str:
    wiki, english = (
        table.fillna("").set_index(["of", "id"])
        for table in (recorded("claims"), claims_in(ROOT / "notebooks"))
    )
    totals = [
        _counts(f"{whose}, on `{name}`", claims[(claims["source"] == "our own") == is_own])
        for whose, is_own in [("The papers’", False), ("Ours", True)]
        for name, claims in [("wiki-82m", wiki), ("english", english)]
    ]
    lines = ["", "## The count"]
    lines += _table(["Claims", *SHOWN.values(), "Decided", "✓ by chance"], totals)
    lines += [
        "",
        "*Decided* is of those that can be tested. If no claimed effect were real, about one "
        "test in forty would still give a ✓, and as many a ✗: that is the last column.",
    ]
    for paper, claims in stated().groupby("paper", sort=False):
        notebook = wiki.loc[paper, "notebook"].iloc[0]
        first = nbformat.read(ROOT / "notebooks" / f"{notebook}.ipynb", as_version=4).cells[0]
        title = first.source.partition("\n")[0].lstrip("# ")
        pairs = [(wiki.loc[paper, name], english.loc[paper, name]) for name in claims["id"]]
        rows = [
            [*a[["claim", "source", "paper", "listed", "needs"]], _verdict(a), _verdict(b)]
            for a, b in pairs
        ]
        header = ["Claim", "Where", "Paper", "Workshop’s list", "Needs", "`wiki-82m`", "`english`"]
        lines += ["", f"## [{title}](../notebooks/{notebook}.ipynb)", *_table(header, rows)]
    return _page("scorecard.md", lines)
