"""Words and lists of words as people type or paste them. Every text box is read here."""

import re
from collections.abc import Iterable, Iterator

import pandas as pd
from ipywidgets import Text

from wslab._base import display
from wslab._base.cache import cached
from wslab._base.errors import WslabError, remark, suggestion
from wslab._base.spelling import lower, normal
from wslab.corpus.corpus import Corpus
from wslab.scoring.task import Task, from_table
from wslab.spaces.space import Space
from wslab.ui.plots.look import plain

NAME = "typed words"
TYPO = 3  # a word seen this often is probably spelt as it was meant
SUGGESTIONS = 5  # each is a search of the vocabulary
_SEPARATOR = re.compile(r"[,;\t|，；、،]")
_QUOTED_OR_BARE = re.compile(r"""["“„«][^"“”»]+["”“»]|['‘][^'’]+['’](?!\S)|\S+""")
_BULLET = re.compile(r"^\s*([-–*•·]|\d+[.)])\s+")
_AROUND = " .!?…。\"'“”„‘’«»()[]{}*"


def typed_words(text: str, corpus: Corpus | Space | None = None) -> list[str]:
    """Each word or phrase of a list, once.

    A line is split at its commas, semicolons or tabs, or if it has none at its spaces.
    """
    words: dict[str, str] = {}
    for line in text.splitlines():
        line = _BULLET.sub("", line).strip()
        items = _SEPARATOR.split(line) if _SEPARATOR.search(line) else _QUOTED_OR_BARE.findall(line)
        for item in items:
            if word := _tidy(item, corpus):
                words.setdefault(_key(word, corpus), word)
    return list(words.values())


def typed_word(text: str, corpus: Corpus | Space, min_count: int = 1) -> str:
    """The one word in a text box, in any case and form, as the corpus or space spells it.

    Among lemmas, a form stands for its usual lemma and tag. A widget says what was taken. A word
    that is lacking is refused with the reason, and so is one seen under `min_count` times.
    """
    whole = " ".join(text.split())
    words = [whole] if _count(whole, corpus) else typed_words(text, corpus)
    if len(words) != 1:
        raise WslabError("Type one word, and press Enter.")
    if isinstance(corpus, Space):
        label = corpus.rows[corpus.require_row(words[0])]
    else:
        usual = corpus.view.layer.aliases.get(lower(words[0]), "")
        label = corpus.label(usual if _count(usual, corpus) else words[0])
        if _count(label, corpus) < min_count:
            raise WslabError(_unknown(label, corpus, min_count))
    if label != words[0]:
        remark(f"“{words[0]}” is read as {label}.")
    return label


def add_word(text: str, box: Text, task: Task, corpus: Corpus | Space) -> str:
    """Put a typed word in the box of added words, unless the task has it. Return its spelling."""
    word, spelling = typed_word(text, corpus), {_key(each, corpus): each for each in task.words}
    if word not in spelling:
        box.value = f"{box.value}, {word}".strip(", ")
    return spelling.get(word, word)


@cached  # so that the same words give the same task, whose scores are remembered
def with_words(task: Task, text: str, corpus: Corpus | Space) -> Task:
    """A clustering task with each word once, however it is spelt, and any typed words unscored."""
    if task.scorer.columns != ("word", "class"):
        return task
    typed = pd.DataFrame({"word": typed_words(text, corpus)}, dtype=object)
    if (task.table["class"] != "").any():  # so that they take no cluster from the scored words
        typed["class_unscored"] = "unscored"
    table = pd.concat([task.table, typed], ignore_index=True).fillna("")
    table = table[~table["word"].map(lambda word: _key(word, corpus)).duplicated()]
    if table["word"].tolist() == task.table["word"].tolist():
        return task
    return from_table(task.name, table, task.note)


def typed_task(text: str, corpus: Corpus | None = None, beside: Task | None = None) -> Task:
    """A clustering task from lines such as ``food: bread, ice cream`` or ``bird: owl eagle``.

    A line is split at its commas, semicolons or tabs, or if it has none at its spaces; bullets and
    quotation marks are dropped. ``bird:`` alone heads the lines down to a blank one. A word with
    no class is not scored, and joins the nearest cluster afterwards. Spellings that are one word
    in the `corpus` count once, and the task's `note` names the words that it lacks. The words of
    the task `beside` are kept too; one that is typed again takes its typed class.
    """
    if beside is not None and beside.scorer.columns != ("word", "class"):
        raise WslabError(
            f"Words cannot be added to {beside.name}, which is not a clustering task; "
            "choose another task, or untick the box."
        )
    classes = {} if beside is None else beside.table.set_index("word")["class"].to_dict()
    spelling = {_key(word, corpus): word for word in classes}
    names = {each.casefold(): name for name in classes.values() for each in (plain(name), name)}
    typed: dict[str, str] = {}
    for name, rest in _lines(text):
        name = names.setdefault(name.casefold(), name)
        for word in typed_words(rest, corpus):
            word = spelling.setdefault(_key(word, corpus), word)
            if name and typed.get(word, "") not in ("", name):
                raise WslabError(f"{word!r} is in both {typed[word]} and {name}; keep it in one.")
            typed[word] = name or typed.get(word) or classes.get(word, "")
    classes |= typed
    if not typed or len(classes) < 3:
        raise WslabError("There are too few words to cluster; type three or more.")
    table = pd.DataFrame({"word": list(classes), "class": list(classes.values())})
    if len(set(classes.values()) - {""}) > 1 and "" in classes.values():
        # A word with a class only at another level takes no cluster from the scored ones.
        table["class_unscored"] = ["" if name else "unscored" for name in classes.values()]
    return from_table(NAME, table, "" if corpus is None else unknown_words(typed, corpus))


def unknown_words(words: Iterable[str], corpus: Corpus) -> str:
    """A sentence on each word that the corpus lacks."""
    unknown = [word for word in words if not _count(word, corpus)]
    sentences = [_unknown(word, corpus) for word in unknown[:SUGGESTIONS]]
    if rest := unknown[SUGGESTIONS:]:
        sentences.append(f"Also missing: {display.some(rest)}.")
    return " ".join(sentences)


def _lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line's class and words. A class alone on its line heads those down to a blank one."""
    heading = ""
    for line in text.replace("：", ":").splitlines():
        head, colon, rest = line.rpartition(":")
        if ":" in head:
            raise WslabError(f"The line {line.strip()!r} has two colons; give each class a line.")
        name = _tidy(_BULLET.sub("", head), None) if colon else heading
        if colon or not line.strip():
            heading = name if colon and not rest.strip() else ""
        yield name, rest


def _tidy(item: str, corpus: Corpus | Space | None) -> str:
    word = " ".join(item.split())
    return word if corpus is not None and _count(word, corpus) else word.strip(_AROUND)


def _key(word: str, corpus: Corpus | Space | None) -> str:
    if corpus is None or not _count(word, corpus):
        return normal(word.lower())
    return corpus.label(word) if isinstance(corpus, Corpus) else corpus.row_label(word)


def _count(word: str, corpus: Corpus | Space) -> int:
    """How often this is one word of the corpus, as a row must be. A space has it once or never."""
    if isinstance(corpus, Space):
        return int(word in corpus)
    found = corpus.view.find(word) if word else None
    return 0 if found is None else int(corpus.view.frequencies[found])


def _unknown(word: str, corpus: Corpus, min_count: int = 1) -> str:
    view, count = corpus.view, _count(word, corpus)
    if " " in word and not count:
        return f"{word!r} is not one word of the corpus; if you meant several, put commas between."
    known: Iterable[str] = view.layer.vocabulary[view.at_least(min_count)[:50_000]]
    if view.layer.tagged:
        known = dict.fromkeys(label.rpartition("/")[0] for label in known)
    hint = suggestion(word, known if count < TYPO else (), "try another word or a larger corpus")
    times = "once" if count == 1 else f"{count} times"
    fault = f"is too rare, as it occurs only {times}" if count else "is not in the corpus"
    return f"{word!r} {fault}; {hint}"
