"""Words that a printer broke at the end of a line.

A soft hyphen always joins. Otherwise the text's commoner spelling decides. With no such evidence
the halves are joined, unless each is a word, the first is one letter, the second is a conjunction
or has a capital, the line is far short of the margin, or the text breaks only compounds.
"""

import re
from collections import Counter
from functools import cache

import regex

SOFT = "\u00ad¬"  # only ever a break; scanned books have the second
HYPHENS = f"-\u2010{SOFT}"
LINE_BREAK = re.compile(rf"([{HYPHENS}])[ \t\r]*[\n\f]\s*")
MARKED_BREAK = re.compile(rf"([{HYPHENS}])[ \t]*\f[ \t\f\0]*")  # where a format marks its lines
LETTERS = r"[\p{L}\p{M}]+"
WORD, LAST_WORD = regex.compile(LETTERS), regex.compile(f"(?r){LETTERS}")
COMPOUND = regex.compile(rf"({LETTERS}+)(?:[-\u2010](?=({LETTERS})))?")
CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "och", "og"}  # as in "pre- and post-war"
ENDINGS = {"al", "ed", "er", "es", "ing", "ness", "our", "ours", "re"}  # words in the dictionary
COMMON = 300  # times in the dictionary's corpus; rarer words are often mere syllables
WIDEST_PAGE = 130  # characters


def mended(text: str, breaks: re.Pattern[str] = LINE_BREAK) -> str:
    """`con-` and `tent` as one word. The text, and then a dictionary, tells what is a compound."""
    if not ("\n" in text or "\f" in text):
        return text
    halves = {
        found.start(): (first[0], second[0])
        for found in breaks.finditer(text)
        if (first := LAST_WORD.match(text, 0, found.start()))
        and (second := WORD.match(text, found.end()))
    }
    if not halves:
        return text
    pairs = COMPOUND.findall(text.lower())
    words, compounds = Counter(first for first, _ in pairs), Counter(pairs)
    is_english = sum(n for word, n in words.items() if word in _english()) > 0.8 * len(pairs)
    dictionary = _english() if is_english else Counter()
    words.subtract(half.lower() for pair in halves.values() for half in pair)
    lengths = sorted(len(line) for line in text.split("\n") if line.strip())
    margin = lengths[len(lengths) * 3 // 4]

    def shown(first: str, second: str) -> int:
        """How much more often the text has them as one word than with a hyphen."""
        first, second = first.lower(), second.lower()
        return max(words[first + second], 0) - compounds[first, second]

    # Many e-texts break their lines only at hyphens that are there anyway.
    votes = [shown(*pair) for pair in halves.values()]
    only_compounds = sum(vote < 0 for vote in votes) > 4 * max(1, sum(vote > 0 for vote in votes))

    def are_words(first: str, second: str) -> bool:
        """Whether each half is a word, and the whole is none."""
        is_common = min(dictionary[first], dictionary[second]) > COMMON and second not in ENDINGS
        return (is_common or min(words[first], words[second]) > 0) and not dictionary[
            first + second
        ]

    def is_one_word(found: re.Match[str]) -> bool:
        if found.start() not in halves:
            return False
        first, second = halves[found.start()]
        if found[1] in SOFT or shown(first, second):
            return found[1] in SOFT or shown(first, second) > 0
        if (
            only_compounds
            or len(first) == 1
            or second in CONJUNCTIONS
            or are_words(first.lower(), second.lower())
            or (second[0].isupper() and not (first + second).isupper())
        ):
            return False
        # Short of the margin, a hyphen is a speaker who breaks off, or a prefix in a list.
        line = text[max(0, found.start() - WIDEST_PAGE) : found.start()].rpartition("\n")[2]
        return "\f" in found[0] or (" " in line and margin / 2 <= len(line) < WIDEST_PAGE)

    return breaks.sub(lambda found: "" if is_one_word(found) else found[0], text)


@cache
def _english() -> Counter[str]:
    from spellchecker import SpellChecker

    return Counter(SpellChecker().word_frequency.dictionary)
