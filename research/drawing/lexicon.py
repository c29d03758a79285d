"""Which words may appear in a task."""

import re
from collections import Counter
from hashlib import sha256
from pathlib import Path

from wslab._base.paths import bundled
from wslab.corpus.readers import english
from wslab.io.nltk_data import wordnet

MIN_COUNT = 20
TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*")

Row = dict[str, object]


def fingerprint(word: str) -> str:
    """How `excluded.txt` lists a word, so that the repository holds no readable list of slurs."""
    return sha256(word.encode()).hexdigest()[:12]


class Lexicon:
    """The words of `english`, with their frequencies."""

    def __init__(self) -> None:
        self.frequency: Counter[str] = Counter()
        self._cased: Counter[str] = Counter()
        for document in english.documents():
            tokens = TOKEN.findall(document.text.replace("’", "'"))
            self.frequency.update(map(str.lower, tokens))
            if not document.text.islower():  # The film reviews have lost their capitals.
                self._cased.update(tokens)
        self.stop_words = set((bundled("data") / "stop-words.txt").read_text("utf-8").split())
        self.offensive = Offensive()
        self.words = {
            word
            for word, count in self.frequency.items()
            if count >= MIN_COUNT
            and re.fullmatch(r"[a-z]{2,}(?:'s)?|[1-9][0-9]*", word)
            and word not in self.offensive
            and word not in ("nan", "null")  # Programs read these as empty cells.
        }

    def is_name(self, word: str) -> bool:
        """Whether the word is mostly written with a capital."""
        return self._cased[word.capitalize()] + self._cased[word.upper()] > self._cased[word]

    def commonest_first(self, words: set[str] | list[str]) -> list[str]:
        return sorted(words, key=lambda word: (-self.frequency[word], word))


class Offensive:
    """Slurs and obscenities: those that WordNet marks, and those of `excluded.txt`.

    That file also lists demeaning associations, as a cue, a space and a response.
    """

    def __init__(self) -> None:
        self._listed = set(Path(__file__).with_name("excluded.txt").read_text("utf-8").split())
        domains = map(
            wordnet().synset, ["ethnic_slur.n.01", "disparagement.n.01", "obscenity.n.02"]
        )
        senses = {sense for domain in domains for sense in domain.in_usage_domains()}
        # Only a first sense counts, or `tool` and `bull` would go too.
        self._marked = {
            name.lower()
            for sense in senses
            for name in sense.lemma_names()
            if wordnet().synsets(name)[0] in senses
        }

    def __contains__(self, word: str) -> bool:
        forms = {word, *(word.removesuffix(ending) for ending in ("s", "es", "'s"))}
        return any(form in self._marked or fingerprint(form) in self._listed for form in forms)
