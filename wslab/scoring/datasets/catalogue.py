"""The named tasks, and `load_task`."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pandas as pd

from wslab._base.cache import cached
from wslab._base.errors import WslabError, suggestion
from wslab._base.paths import gensim_file
from wslab._base.spelling import as_words
from wslab.io import nltk_data
from wslab.io.downloads import at_hand
from wslab.io.files import EncodingError
from wslab.io.tables import SheetError
from wslab.scoring.datasets import files, gold, norms, pools
from wslab.scoring.task import Task, from_table

TaskSource: TypeAlias = Task | str | os.PathLike[str] | pd.DataFrame | Mapping[str, Iterable[str]]

GOOGLE = "questions-words.txt"


class Entry(NamedTuple):
    read: Callable[[], pd.DataFrame]
    note: str = ""
    ways: int | None = None
    stand_in: "Entry | None" = None  # used, with no download, unless `is_available`
    is_available: Callable[[], bool] = bool


def _in_data(name: str, note: str = "", ways: int | None = None) -> Entry:
    return Entry(partial(gold.included, name), note, ways)


def _from_gensim(name: str) -> pd.DataFrame:
    return files.read_task(gensim_file(name), "utf-8", None).table


def _analogies() -> pd.DataFrame:
    """A line that starts with a colon opens a section."""
    table = pd.read_csv(gensim_file(GOOGLE), sep=" ", names=["a", "b", "c", "answer"])
    opens = table["a"] == ":"
    return table.assign(section=table["b"].where(opens).ffill())[~opens]


def _in_gensim(name: str) -> bool:
    with suppress(WslabError):
        return bool(gensim_file(name))
    return False


def _workshop_words() -> list[str]:
    return [
        word for name in ("nouns", "verbs", "concreteness") for word in gold.included(name)["word"]
    ]


def _development(read: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """A set without the words or pairs that a reported score uses."""
    table = read()
    if "word" in table:
        return table[~table["word"].str.lower().isin(_workshop_words())]
    reported = {*_pairs(TASKS["wordsim353"].read()), *_pairs(TASKS["simlex999"].read())}
    return table[[pair not in reported for pair in _pairs(table)]]


def _pairs(table: pd.DataFrame) -> list[frozenset[str]]:
    return [frozenset(map(str.lower, pair)) for pair in table[["word1", "word2"]].to_numpy()]


def _noun_pool(part: Callable[[pd.DataFrame], pd.DataFrame], ways: int) -> Entry:
    note = "The coarse classes are model-labelled."
    stand_in = "A stand-in drawn from WordNet; `wslab fetch almuhareb-poesio battig` gets the pool."
    return Entry(
        lambda: part(pools.nouns(_workshop_words())),
        f"From Almuhareb & Poesio's and Battig & Montague's classes. {note}",
        ways,
        Entry(lambda: part(gold.included("noun-pool")), f"{stand_in} {note}", ways),
        lambda: at_hand("almuhareb-poesio") and at_hand("battig") and _in_nltk("wordnet"),
    )


def _in_nltk(*names: str) -> bool:
    return all(nltk_data.find(name) for name in names)


TASKS: dict[str, Entry] = {
    "nouns": _in_data("nouns"),
    "verbs": _in_data("verbs"),
    "concreteness": _in_data(
        "concreteness", "A reconstruction: 25 of the 40 nouns are model-labelled.", ways=2
    ),
    "noun-pool": _noun_pool(lambda table: table, 6),
    "concreteness-pool": _noun_pool(pools.by_concreteness, 2),
    "verb-pool": Entry(
        lambda: pools.verbs(_workshop_words()),
        "From the top-level classes of VerbNet.",
        9,
        _in_data("verb-pool", "A stand-in drawn from WordNet; the pool needs NLTK's verbnet3.", 9),
        partial(_in_nltk, "verbnet3", "wordnet"),
    ),
    "synonyms": _in_data("synonyms", "Drawn from WordNet; these are not TOEFL's items."),
    "distance": _in_data(
        "distance", "Drawn from WordNet; these are not Bullinaria & Levy's items."
    ),
    "semantic-categories": _in_data(
        "semantic-categories", "Drawn from WordNet; these are not Battig's categories."
    ),
    "syntactic-categories": _in_data("syntactic-categories", "Drawn from the Brown corpus's tags."),
    **{
        f"association-{name}": _in_data(
            f"association-{name}", "Drawn from EAT; these are not the workshop's items."
        )
        for name in ("discrimination", "correlation", "prediction")
    },
    "wordsim353": Entry(partial(_from_gensim, "wordsim353.tsv")),
    "simlex999": Entry(partial(_from_gensim, "simlex999.txt")),
    "analogies": Entry(
        _analogies,
        "Google's set (Mikolov, Chen, Corrado & Dean 2013).",
        is_available=partial(_in_gensim, GOOGLE),
        stand_in=_in_data(
            "analogies",
            "A stand-in from WordNet's inflections and antonyms; Google's set comes with gensim.",
        ),
    ),
    "properties": Entry(
        lambda: norms.mcrae(gold.included("nouns")["word"]),
        "McRae's ten most produced features; "
        "their widening through WordNet is not the workshop's own.",
        is_available=partial(at_hand, "mcrae"),
        stand_in=Entry(
            lambda: gold.included("properties").groupby("word").head(norms.GOLD_SIZE),
            "A stand-in: WordNet's hypernyms, parts and substances, not people's features. "
            "`wslab fetch mcrae` gets McRae's norms.",
        ),
    ),
    "mcrae": Entry(norms.mcrae, "Every feature of every concept, widened by WordNet."),
    "battig": Entry(gold.battig, "The first ten single words of each category."),
    "almuhareb-poesio": Entry(gold.almuhareb_poesio),
    "men": Entry(gold.men, "The words are looked up without MEN's parts of speech."),
    "rg65": Entry(partial(gold.downloaded, "rg65")),
    **{
        f"{name}-dev": Entry(
            partial(_development, read),
            "A development set: the workshop's words, or WordSim's and SimLex's pairs, "
            "are left out.",
        )
        for name, read in [
            ("almuhareb-poesio", gold.almuhareb_poesio),
            ("battig", gold.battig),
            ("men", gold.men),
        ]
    },
    "verbnet-dev": Entry(
        lambda: gold.verbnet(_workshop_words()),
        "A development set, drawn from VerbNet without the workshop's words.",
    ),
}


def load_task(source: TaskSource, *, encoding: str = "utf-8", sheet: str | None = None) -> Task:
    """A task by its name, or from a file, a DataFrame or a dict of class to words.

    A table's columns tell its kind:

    - `word, class`: clustering; further columns such as `class_2` are coarser levels
    - `word, class, pool`: a pool, from which clustering tasks are drawn; `pool` names its source
    - `word, category`: nearest category centre
    - `word, answer, distractor1, ...`: multiple choice
    - `word, related, control1, ...`: distance comparison
    - `word1, word2, score`: correlation with ratings
    - `cue, response, type, part`: discrimination of FIRST, HAPAX and RANDOM associations
    - `cue, response, strength`: correlation with the strength of association
    - `cue, response`, or with a column `second`: prediction of the response
    - `a, b, c, answer`: analogy
    - `word, property`: property generation; `answers` may list other words for it, between bars

    A file is CSV, TSV or xlsx; `sheet` chooses among a workbook's tables. Rated pairs need no
    header, and their only column of numbers may have any name.
    TOEFL's own `toefl.qst` is read with the `toefl.ans` beside it.

    Parameters
    ----------
    source
        A name such as `"nouns"`, a path, a DataFrame, a dict of class to words, or a task.
    encoding
        That of a text file.
    sheet
        The name of a workbook's sheet.

    Examples
    --------
    >>> import wslab as ws
    >>> task = ws.load_task({"bird": ["owl", "swan"], "tool": ["pen", "cup"]})
    >>> task.kind, task.words
    ('clustering', ['owl', 'swan', 'pen', 'cup'])
    """
    if isinstance(source, Task):
        return source
    if isinstance(source, pd.DataFrame):
        return files.task_of("your table", source)
    if isinstance(source, Mapping):
        rows = [(word, name) for name, words in source.items() for word in as_words(words)]
        return from_table("your words", pd.DataFrame(rows, columns=["word", "class"]))
    if not isinstance(source, str | os.PathLike):
        raise WslabError(
            f"{source!r:.60} is not a task; give a name, a file, a DataFrame or a dict of classes."
        )
    if isinstance(source, str) and source in TASKS:
        entry = TASKS[source]
        if entry.stand_in and not entry.is_available():
            entry = entry.stand_in
        return _read(source, entry)
    if not Path(source).expanduser().exists():
        hint = suggestion(str(source), TASKS, f"give a file, or one of {', '.join(TASKS)}")
        raise WslabError(f"There is no task or file {os.fspath(source)!r}; {hint}")
    try:
        if Path(source).suffix == ".qst":
            return from_table(Path(source).name, files.read_toefl(Path(source), encoding))
        return files.read_task(source, encoding, sheet)
    except EncodingError as error:
        raise WslabError(
            f"{error} Or name its encoding with the encoding option (Western text from Windows is "
            "cp1252, its 'Unicode' is utf-16)."
        ) from None
    except SheetError as error:
        raise WslabError(f"{error} Or choose one with the sheet option.") from None


@cached
def _read(name: str, entry: Entry) -> Task:
    return from_table(name, entry.read(), entry.note, entry.ways)
