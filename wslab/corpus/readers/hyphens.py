"""Words that a printer broke at the end of a line."""

import re
from collections import Counter

import regex

SOFT = "\u00ad¬"  # only ever a break; scanned books have the second
HYPHENS = f"-\u2010{SOFT}"
LINE_BREAK = re.compile(rf"([{HYPHENS}])[ \t\r]*[\n\f]\s*")
MARKED_BREAK = re.compile(rf"([{HYPHENS}])[ \t]*\f[ \t\f\0]*")  # where a format marks its lines
LETTERS = r"[\p{L}\p{M}]+"
WORD, LAST_WORD = regex.compile(LETTERS), regex.compile(f"(?r){LETTERS}")
COMPOUND = regex.compile(rf"({LETTERS}+)(?:[-\u2010](?=({LETTERS})))?")
CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "och", "og"}  # as in "pre- and post-war"
WIDEST_PAGE = 130  # characters


def mended(text: str, breaks: re.Pattern[str] = LINE_BREAK) -> str:
    """`con-` and `tent` as one word. The rest of the text tells which hyphens are a compound's."""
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
            or (words[first.lower()] > 0 and words[second.lower()] > 0)
            or (second[0].isupper() and not (first + second).isupper())
        ):
            return False
        # Short of the margin, a hyphen is a speaker who breaks off, or a prefix in a list.
        line = text[max(0, found.start() - WIDEST_PAGE) : found.start()].rpartition("\n")[2]
        return "\f" in found[0] or (" " in line and margin / 2 <= len(line) < WIDEST_PAGE)

    return breaks.sub(lambda found: "" if is_one_word(found) else found[0], text)
