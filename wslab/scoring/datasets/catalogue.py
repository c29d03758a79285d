"""The named tasks, and `load_task`."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pandas as pd

from wslab._base.errors import WslabError, suggestion
from wslab._base.paths import bundled, gensim_file
from wslab.io.downloads import at_hand
from wslab.io.tables import read_table
from wslab.scoring.datasets import development, gold, norms
from wslab.scoring.datasets.toefl import read_toefl
from wslab.scoring.task import Task, from_classes, from_table, kind_of, no_kind

TaskSource: TypeAlias = Task | str | os.PathLike[str] | pd.DataFrame | Mapping[str, Iterable[str]]


class Entry(NamedTuple):
    read: Callable[[], pd.DataFrame]
    note: str = ""
    ways: int | None = None
    download: str | None = None  # the set that it is read from
    stand_in: "Entry | None" = None  # used, with no download, where that set is not at hand


def _bundled(name: str) -> pd.DataFrame:
    return pd.read_csv(bundled("data") / "tasks" / f"{name}.csv", keep_default_na=False)


def _concreteness() -> pd.DataFrame:
    table = _bundled("concreteness")
    return table.assign(class_2=table["class"].replace("ME", ""))


def _from_gensim(name: str) -> pd.DataFrame:
    columns = ["word1", "word2", "score"]
    return pd.read_csv(
        gensim_file(name), sep="\t", comment="#", names=columns, keep_default_na=False
    )


def _in_data(name: str, note: str = "") -> tuple[str, Entry]:
    return name, Entry(partial(_bundled, name), note)


def _downloaded(name: str, read: Callable[[], pd.DataFrame], note: str = "") -> tuple[str, Entry]:
    return name, Entry(read, note, download=name)


def _workshop_words() -> list[str]:
    return [word for name in ("nouns", "verbs", "concreteness") for word in _bundled(name)["word"]]


def _development(name: str, read: Callable[[], pd.DataFrame]) -> tuple[str, Entry]:
    def held_apart() -> pd.DataFrame:
        if "word" in (table := read()):
            return development.without_words(table, _workshop_words())
        return development.without_pairs(table, (TASKS[n].read() for n in REPORTED_RATINGS))

    note = "A development set: the workshop's words, or WordSim's and SimLex's pairs, are left out."
    return f"{name}-dev", Entry(held_apart, note, download=name)


REPORTED_RATINGS = ("wordsim353", "simlex999")
_VERBNET = Entry(
    lambda: development.verbnet(_workshop_words()),
    "A development set, drawn from VerbNet without the workshop's words.",
)
_PROPERTIES = Entry(
    lambda: norms.mcrae(_bundled("nouns")["word"]),
    "McRae's ten most produced features; their widening through WordNet is not the workshop's own.",
    download="mcrae",
    stand_in=Entry(
        lambda: norms.stand_in(_bundled("nouns")["word"]),
        "A stand-in: WordNet's hypernyms, parts and substances, not people's features. "
        "`wslab fetch mcrae` gets McRae's norms.",
    ),
)

TASKS: dict[str, Entry] = dict(
    [
        _in_data("nouns"),
        _in_data("verbs"),
        (
            "concreteness",
            Entry(_concreteness, "A reconstruction: 25 of the 40 nouns are model-labelled.", 2),
        ),
        _in_data("synonyms", "Drawn from WordNet; these are not TOEFL's items."),
        _in_data("distance", "Drawn from WordNet; these are not Bullinaria & Levy's items."),
        _in_data("semantic-categories", "Drawn from WordNet; these are not Battig's categories."),
        _in_data("syntactic-categories", "Drawn from the Brown corpus's tags."),
        *(
            _in_data(f"association-{name}", "Drawn from EAT; these are not the workshop's items.")
            for name in ("discrimination", "correlation", "prediction")
        ),
        ("wordsim353", Entry(partial(_from_gensim, "wordsim353.tsv"))),
        ("simlex999", Entry(partial(_from_gensim, "simlex999.txt"))),
        ("properties", _PROPERTIES),
        _downloaded("mcrae", norms.mcrae, "Every feature of every concept, widened by WordNet."),
        _downloaded("battig", gold.battig, "The first ten single words of each category."),
        _downloaded("almuhareb-poesio", gold.almuhareb_poesio),
        _downloaded("men", gold.men, "The words are looked up without MEN's parts of speech."),
        _downloaded("rg65", gold.rg65),
        _development("almuhareb-poesio", gold.almuhareb_poesio),
        _development("battig", gold.battig),
        _development("men", gold.men),
        ("verbnet-dev", _VERBNET),
    ]
)


def load_task(source: TaskSource, *, encoding: str = "utf-8", sheet: str | None = None) -> Task:
    """A task by its name, or from a file, a DataFrame or a dict of class to words.

    A table's columns tell its kind:

    - `word, class`: clustering; further columns such as `class_2` are coarser levels
    - `word, category`: nearest category centre
    - `word, answer, distractor1, ...`: multiple choice
    - `word, related, control1, ...`: distance comparison
    - `word1, word2, score`: correlation with ratings
    - `cue, response, type, part`: discrimination of FIRST, HAPAX and RANDOM associations
    - `cue, response, strength`: correlation with the strength of association
    - `cue, response`, or with a column `second`: prediction of the response
    - `word, property`: property generation; `answers` may list other words for it, between bars

    A file is CSV, TSV or xlsx; `sheet` chooses among a workbook's tables.
    TOEFL's own `toefl.qst` is read with the `toefl.ans` beside it.

    Examples
    --------
    >>> load_task({"bird": ["owl", "swan"], "tool": ["pen", "cup"]}).kind
    'clustering'
    """
    if isinstance(source, Task):
        return source
    if isinstance(source, pd.DataFrame):
        return from_table("your table", source)
    if isinstance(source, Mapping):
        return from_table("your words", from_classes(source))
    if not isinstance(source, str | os.PathLike):
        raise WslabError(
            f"{source!r:.60} is not a task; give a name, a file, a DataFrame or a dict of classes."
        )
    if isinstance(source, str) and source in TASKS:
        return _named(source)
    if not Path(source).expanduser().exists():
        hint = suggestion(str(source), TASKS, f"give a file, or one of {', '.join(TASKS)}")
        raise WslabError(f"There is no task or file {os.fspath(source)!r}; {hint}")
    if Path(source).suffix == ".qst":
        return from_table(Path(source).name, read_toefl(Path(source), encoding))
    table = read_table(source, lambda header: kind_of(header) is not None, encoding, sheet)
    if table is None:
        raise no_kind(os.fspath(source))
    return from_table(Path(source).name, table)


def _named(name: str) -> Task:
    entry = TASKS[name]
    if entry.stand_in and entry.download and not at_hand(entry.download):
        entry = entry.stand_in
    return _read(name, entry)


@cache
def _read(name: str, entry: Entry) -> Task:
    return from_table(name, entry.read(), entry.note, entry.ways)
