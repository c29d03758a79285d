"""Development sets: items on which to choose a setting, with none that a reported score uses."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import fromstring

import pandas as pd

from wslab.io import nltk_data

VERBS_PER_CLASS = 6, 10  # at least, at most
LEAST_TAGGED = 5


def without_words(table: pd.DataFrame, words: Iterable[str]) -> pd.DataFrame:
    return table[~table["word"].str.lower().isin(set(words))]


def without_pairs(table: pd.DataFrame, others: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """The rated pairs that no other table has, in either order."""

    def pairs(of: pd.DataFrame) -> list[frozenset[str]]:
        return [frozenset(map(str.lower, pair)) for pair in of[["word1", "word2"]].to_numpy()]

    taken = {pair for other in others for pair in pairs(other)}
    return table[[pair not in taken for pair in pairs(table)]]


def verbnet(left_out: Iterable[str]) -> pd.DataFrame:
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
                if tagged >= LEAST_TAGGED and 2 * tagged > sum(
                    s.count() for s in wordnet.lemmas(word)
                ):
                    rows.append((word, f"class {number[1]}", tagged))
    table = pd.DataFrame(rows, columns=["word", "class", "tagged"]).drop_duplicates()
    table = table.drop_duplicates("word", keep=False)
    least, most = VERBS_PER_CLASS
    table = table[table.groupby("class")["word"].transform("size") >= least]
    table = table.sort_values(["class", "tagged", "word"], ascending=[True, False, True])
    return table.groupby("class").head(most)[["word", "class"]]
