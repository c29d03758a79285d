"""The tables of docs/scorecard.md. The prose above a mark is left alone."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import nbformat
import pandas as pd

from wslab.recorded import recorded
from wslab.replication import Estimate
from wslab.replication.claim import FAILS, HOLDS, NO_DIFFERENCE, UNTESTABLE, Claim
from wslab.replication.table import SHOWN, stated

ROOT = Path(__file__).resolve().parents[1]
MARK = "<!-- The rest is written by scripts/write_reference.py. -->"
NOTEBOOKS = {
    "bullinaria-levy": "02",
    "bullinaria": "03",
    "shaoul": "04",
    "peirsman": "05",
    "wandmacher": "06",
    "kireyev": "07",
    "van-de-cruys": "08",
    "versley": "09",
    "katrenko": "10",
    "barbu": "11",
    "senses": "13",
}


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
    found = "; ".join(filter(None, claim[["ours", "problem"]]))
    return f"{SHOWN[claim['verdict']][0]} {found}"


def _needs(claim: pd.Series) -> str:
    rule = claim[["above", "below", "margin"]]
    return Claim("", Estimate.exact(0), **rule[rule != ""]).row()["needs"]


def _paper(claims: pd.DataFrame, others: pd.DataFrame) -> list[str]:
    rows = []
    for _, claim in claims.iterrows():
        said = [claim["claim"], claim["source"] or "our own", claim["printed"], _needs(claim)]
        rows.append([*said, claim["listed"], _verdict(claim)])
        for _, other in others[others["id"] == claim["id"]].iterrows():
            rows.append([f"↳ *{other['setting']}*", "", "", "", other["listed"], _verdict(other)])
    return _table(["Claim", "Where", "Paper", "Needs", "Workshop’s list", "Ours"], rows)


def scorecard() -> str:
    claims = stated().rename(columns={"paper": "of"}).merge(recorded("claims")).fillna("")
    others, is_own = recorded("other-settings").fillna(""), claims["source"] == ""
    totals = [_counts("The papers’", claims[~is_own]), _counts("Ours", claims[is_own])]
    lines = ["", "## The count"]
    lines += _table(["Claims", *SHOWN.values(), "Decided", "✓ by chance"], totals)
    lines += [
        "",
        "*Decided* is of those that can be tested. If no claimed effect were real, about one "
        "test in forty would still give a ✓, and as many a ✗: that is the last column.",
    ]
    for paper, number in NOTEBOOKS.items():
        (path,) = (ROOT / "notebooks").glob(f"{number}_*.ipynb")
        title = nbformat.read(path, as_version=4).cells[0].source.partition("\n")[0].lstrip("# ")
        lines += ["", f"## [{title}](../notebooks/{path.name})"]
        lines += _paper(claims[claims["of"] == paper], others[others["of"] == paper])
    return _page("scorecard.md", lines)
