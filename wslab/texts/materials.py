"""Test texts: Kireyev's where they can be had, and stand-ins where they cannot."""

import csv
import re
from collections.abc import Callable
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl

from wslab._base.display import Table
from wslab._base.errors import WslabError, look_up, whole_number
from wslab._base.paths import bundled, gensim_file
from wslab.corpus.corpus import Corpus, check_corpus
from wslab.corpus.document import SENTENCE_BREAK
from wslab.corpus.loading import load_corpus
from wslab.corpus.readers import english
from wslab.corpus.store.tokenising import split_sentences
from wslab.io import downloads, nltk_data
from wslab.texts.scorers import text_table

REUTERS_CATEGORIES = ("coffee", "crude", "gold", "interest", "ship", "sugar")
BROWN_LEVELS = {"easier": "Brown cf", "harder": "Brown cj"}  # popular lore, and learned writing
FEWEST_WORDS = 8  # in a sentence that is drawn


def load_texts(name: str, corpus: Corpus | None = None) -> pd.DataFrame:
    """The texts of a test, as a table; `attrs["note"]` says what they are. Nothing is downloaded.

    `titles` has the columns `title` and `text`; `categories` adds `category`, and `levels` adds
    `level`. `paraphrases` and `lee50` have `text1`, `text2` and `score`.

    - `titles`: the articles of Kireyev's paper if `corpus` is a Wikipedia, otherwise `sample`'s
    - `categories`: the paper's articles if `corpus` is a Wikipedia, otherwise Reuters stories
    - `levels`: OneStopEnglish if it was fetched, otherwise Brown
    - `paraphrases`: MSRP if it was fetched, otherwise RTE's entailments
    - `lee50`: people's ratings of all pairs of 50 news items

    >>> from wslab import texts
    >>> pairs = texts.load_texts("lee50")
    >>> len(pairs), list(pairs.columns)
    (1225, ['text1', 'text2', 'score'])
    """
    read = look_up(name, MATERIALS, "set of texts")
    if corpus is not None and name in ("titles", "categories"):
        check_corpus(corpus)
        articles = _articles(corpus)
        if articles is not None:
            return articles
    return read()


def sentence_pairs(texts: pd.DataFrame, n: int = 200, seed: int = 0) -> pd.DataFrame:
    """`n` seeded pairs of sentences of each kind, in the columns kind, text1 and text2.

    `adjacent` ones follow each other, a `jump` passes over two or more within a text, and `random`
    ones are from texts with different titles. `texts` has the columns `title` and `text`.
    Sentences of under 8 words are not drawn.
    """
    n, seed = whole_number(n, "The number of pairs"), whole_number(seed, "The seed", 0)
    texts = text_table(texts, "title", "text")
    sentences = pd.DataFrame(
        (number, title, place, sentence)
        for number, (title, text) in enumerate(zip(texts["title"], texts["text"], strict=True))
        for place, sentence in enumerate(split_sentences(pl.Series([text]))[0].str.strip_chars())
        if len(sentence.split()) >= FEWEST_WORDS
    ).reindex(columns=range(4))
    text, title, place, sentence = (sentences[column].to_numpy() for column in sentences)
    random, rows = np.random.default_rng(seed), []
    for kind in ("adjacent", "jump", "random"):
        drawn = 0
        for i in random.permutation(len(sentences)):
            gap = np.where(text == text[i], place - place[i], 0)
            fits = {"adjacent": gap == 1, "jump": gap > 2, "random": title != title[i]}[kind]
            if fits.any():
                rows.append((kind, sentence[i], random.choice(sentence[fits])))
                drawn += 1
            if drawn == n:
                break
        if not drawn:
            raise WslabError(f"These texts give no {kind} pair; give more, and longer ones.")
    return Table(rows, columns=["kind", "text1", "text2"])


def _noted(table: pd.DataFrame, note: str) -> pd.DataFrame:
    table = Table(table.reset_index(drop=True))
    table.attrs["note"] = note
    return table


def _text(corpus: Corpus, document: int) -> str:
    return "\n".join(" ".join(paragraph) for paragraph in corpus.paragraphs(document))


def _articles(corpus: Corpus) -> pd.DataFrame | None:
    """The longest article of each of the paper's titles, if the corpus has most of them."""
    table = pd.read_csv(bundled("data") / "kireyev-articles.csv")
    documents = corpus.documents[corpus.documents["title"].isin(table["article"])]
    longest = documents.groupby("title")["tokens"].idxmax()
    articles = table[table["article"].isin(longest.index)]
    if len(articles) < 0.75 * len(table):
        return None
    articles = articles.assign(
        text=[_text(corpus, int(longest[title])) for title in articles["article"]]
    )
    note = f"{len(articles)} of the paper's {len(table)} articles, as {corpus.name} has them."
    return _noted(articles.drop(columns="article"), note)


def _titles() -> pd.DataFrame:
    sample = load_corpus("sample")
    titles = sample.documents["title"]
    titles = titles[titles.str.fullmatch(r"[A-Za-z]{3,}")]
    table = pd.DataFrame({"title": titles, "text": [_text(sample, n) for n in titles.index]})
    return _noted(table, "A stand-in: the Wikipedia articles of `sample` with a one-word title.")


def _categories() -> pd.DataFrame:
    ((_, listing),) = nltk_data.files("reuters", "cats.txt")
    lines = (line.split() for line in listing.decode().splitlines())
    category = {line[0]: line[1] for line in lines if len(line) == 2}
    wanted = "|".join(name for name in category if category[name] in REUTERS_CATEGORIES)
    table = pd.DataFrame(
        (category[name], english.reuters_story(text.decode("latin-1")).text)
        for name, text in nltk_data.files("reuters", wanted)
    ).set_axis(["category", "text"], axis=1)
    long = table[table["text"].str.count(" ") >= 200]
    long = long[~long["text"].str[:30].duplicated()]  # a story may have been sent twice
    table = long.groupby("category").sample(7, random_state=0)
    titles = table["category"] + " " + (table.groupby("category").cumcount() + 1).astype(str)
    note = "A stand-in: seven Reuters stories from each of six of the agency's categories."
    return _noted(table.assign(title=titles)[["title", "category", "text"]], note)


def _levels() -> pd.DataFrame:
    if downloads.at_hand("onestop"):
        rows = [
            (path.stem[:-4], "easier" if "-ele" in path.name else "harder", text)
            for path in downloads.fetch("onestop").values()
            if (text := path.read_text("utf-8-sig"))
        ]
        note = "OneStopEnglish: 20 news articles, each at the elementary and the advanced level."
    else:
        brown = list(english.SOURCES["brown"]())
        rows = [
            (document.title, level, document.text.replace(SENTENCE_BREAK, ""))
            for level, prefix in BROWN_LEVELS.items()
            for document in [d for d in brown if d.title.startswith(prefix)][:40:2]
        ]
        note = "A stand-in for school grades: Brown's popular lore against its learned writing."
    table = pd.DataFrame(rows, columns=["title", "level", "text"])
    return _noted(table.sort_values("level", kind="stable"), note)


def _paraphrases() -> pd.DataFrame:
    if downloads.at_hand("msrp"):
        paths = [path for path in downloads.fetch("msrp").values() if path.suffix == ".tsv"]
        names = {"#1 String": "text1", "#2 String": "text2", "Quality": "score"}
        table = pd.concat(pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE) for path in paths)
        note = "The Microsoft Research Paraphrase Corpus."
        return _noted(table.rename(columns=names)[list(names.values())], note)
    rows = [
        (
            *(re.sub(r"\s+", " ", pair.findtext(part, "")).strip() for part in "th"),
            int(pair.get("value") == "TRUE" or pair.get("entailment") == "YES"),
        )
        for _, xml in nltk_data.files("rte", r"rte[12]_\w+\.xml")
        for pair in ElementTree.fromstring(xml).iter("pair")
    ]
    note = "A weaker stand-in for paraphrases: RTE's pairs, where one text may entail the other."
    return _noted(pd.DataFrame(rows, columns=["text1", "text2", "score"]), note)


def _lee50() -> pd.DataFrame:
    texts = gensim_file("lee.cor").read_text("latin-1").strip().split("\n")
    ratings = np.loadtxt(gensim_file("similarities0-1.txt"))
    rows = [(texts[i], texts[j], ratings[i, j]) for i, j in combinations(range(len(texts)), 2)]
    note = "Ratings of 50 news items, collected by Lee, Pincombe & Welsh (2005)."
    return _noted(pd.DataFrame(rows, columns=["text1", "text2", "score"]), note)


MATERIALS: dict[str, Callable[[], pd.DataFrame]] = {
    "titles": _titles,
    "categories": _categories,
    "levels": _levels,
    "paraphrases": _paraphrases,
    "lee50": _lee50,
}
