"""The downloaded gold sets, as task tables."""

import csv

import pandas as pd

from wslab.io.downloads import fetch

BATTIG_WORDS = 10


def _table(name: str) -> pd.DataFrame:
    (path,) = fetch(name).values()
    return pd.read_csv(path, index_col=0, keep_default_na=False)


def battig() -> pd.DataFrame:
    """Each category's ten most produced single words. A word may be in several categories."""
    table = _table("battig")[["word", "category"]].drop_duplicates()
    # A phrase is never a token, so it would count as wrong for every space.
    single = table[table["word"].str.fullmatch("[A-Za-z]+")]
    return single.groupby("category", sort=False).head(BATTIG_WORDS)


def almuhareb_poesio() -> pd.DataFrame:
    table = _table("almuhareb-poesio").rename(columns={"category": "class"})
    return table.loc[table["word"] != "", ["word", "class"]]


def men() -> pd.DataFrame:
    """The words lose their endings `-n`, `-v` and `-j`, which go to columns of their own."""
    table = _table("men")
    for number in "12":
        parts = table[f"word{number}"].str.rpartition("-")
        table[f"word{number}"], table[f"tag{number}"] = parts[0], parts[2]
    return table


def rg65() -> pd.DataFrame:
    return _table("rg65")


def feature_norms() -> pd.DataFrame:
    """McRae's features: each word's most produced first, ties in alphabetical order.

    The senses of a word, such as `bat_(animal)` and `bat_(baseball)`, share its rows.
    """
    path = fetch("mcrae")["mcrae/CONCS_FEATS_concstats_brm.txt"]
    names = {
        "Concept": "concept",
        "Feature": "property",
        "WB_Label": "relation",
        "Prod_Freq": "production",
    }
    table = pd.read_csv(path, sep="\t", keep_default_na=False, quoting=csv.QUOTE_NONE)
    table = table[list(names)].rename(columns=names)
    table.insert(0, "word", table["concept"].str.partition("_(")[0].replace("onions", "onion"))
    table = table.sort_values(["word", "production", "property"], ascending=[True, False, True])
    return table.drop_duplicates(["word", "property"])
