"""The pools of nouns and verbs. None has a word of the workshop's own lists."""

from collections.abc import Iterable

import pandas as pd

from wslab.scoring.datasets import gold, norms

LEAST_WORDS, MOST_WORDS = 7, 15  # in a class


def nouns(left_out: Iterable[str]) -> pd.DataFrame:
    """Almuhareb & Poesio's classes, and the first common nouns of Battig & Montague's."""
    battig = gold.downloaded("battig").rename(columns={"category": "class"})
    battig["word"] = battig["word"].map(lambda word: norms.base_form(word, "n") or "")
    battig = battig[battig["word"].str.fullmatch("[a-z]{3,}")].groupby("class").head(MOST_WORDS)
    sources = {"Almuhareb-Poesio": gold.almuhareb_poesio(), "Battig": battig}
    table = pd.concat(sources, names=["pool"]).reset_index("pool")
    # That table leaves out the classes of names, and merges those that the two sets share.
    table = table.rename(columns={"class": "source"}).merge(
        gold.included("pool-classes"), on="source"
    )
    table = table.drop_duplicates(["word", "class"]).drop_duplicates("word", keep=False)
    table = table[~table["word"].isin(set(left_out))]
    table = table[table.groupby("class")["word"].transform("size") >= LEAST_WORDS]
    return table[["word", "class", "pool", "class_3", "class_2", "concreteness"]]


def verbs(left_out: Iterable[str]) -> pd.DataFrame:
    return gold.verbnet(left_out, least_tagged=2, most=MOST_WORDS).assign(pool="VerbNet")


def by_concreteness(table: pd.DataFrame) -> pd.DataFrame:
    """The concrete and the abstract classes of a pool of nouns."""
    table = table[table["concreteness"] != ""]
    return table[["word", "class", "pool"]].assign(class_2=table["concreteness"])
