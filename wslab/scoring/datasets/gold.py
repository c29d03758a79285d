"""The gold sets that are bundled, downloaded or drawn from NLTK's data, as task tables."""

import csv
import re
from collections.abc import Iterable
from xml.etree.ElementTree import fromstring

import pandas as pd

from wslab._base.paths import bundled
from wslab.io import nltk_data
from wslab.io.downloads import fetch

BATTIG_WORDS = 10
LEAST_VERBS = 6  # in a class of VerbNet


def included(name: str) -> pd.DataFrame:
    return pd.read_csv(bundled("data") / "tasks" / f"{name}.csv", keep_default_na=False)


def downloaded(name: str) -> pd.DataFrame:
    (path,) = fetch(name).values()
    return pd.read_csv(path, index_col=0, keep_default_na=False)


def battig() -> pd.DataFrame:
    """Each category's ten most produced single words. A word may be in several categories."""
    table = downloaded("battig")[["word", "category"]].drop_duplicates()
    # A phrase is never a token, so it would count as wrong for every space.
    single = table[table["word"].str.fullmatch("[A-Za-z]+")]
    return single.groupby("category", sort=False).head(BATTIG_WORDS)


def almuhareb_poesio() -> pd.DataFrame:
    table = downloaded("almuhareb-poesio").rename(columns={"category": "class"})
    return table.loc[table["word"] != "", ["word", "class"]]


def men() -> pd.DataFrame:
    """The words lose their endings `-n`, `-v` and `-j`, which go to columns of their own."""
    table = downloaded("men")
    for number in "12":
        parts = table[f"word{number}"].str.rpartition("-")
        table[f"word{number}"], table[f"tag{number}"] = parts[0], parts[2]
    return table


def verbnet(left_out: Iterable[str], least_tagged: int = 5, most: int = 10) -> pd.DataFrame:
    """Common verbs in Levin's top-level classes, each where VerbNet puts its first WordNet sense.

    A word must be a verb more often than not, by the counts of WordNet's tagged texts.
    """
    wordnet, left_out, rows = nltk_data.wordnet(), set(left_out), []
    for _, content in nltk_data.files("verbnet3", r".*\.xml"):
        root = fromstring(content)
        if not (number := re.search(r"-(\d+)", root.attrib["ID"])):
            continue
        for member in root.iter("MEMBER"):
            word = member.attrib["name"]
            senses = wordnet.lemmas(word, "v") if word.isalpha() and word not in left_out else []
            if senses and senses[0].key().rstrip(":") in member.get("wn", "").split():
                tagged = sum(sense.count() for sense in senses)
                if tagged >= least_tagged and 2 * tagged > sum(
                    s.count() for s in wordnet.lemmas(word)
                ):
                    rows.append((word, f"class {number[1]}", tagged))
    table = pd.DataFrame(rows, columns=["word", "class", "tagged"]).drop_duplicates()
    table = table.drop_duplicates("word", keep=False)
    table = table[table.groupby("class")["word"].transform("size") >= LEAST_VERBS]
    table = table.sort_values(["class", "tagged", "word"], ascending=[True, False, True])
    return table.groupby("class").head(most)[["word", "class"]]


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
