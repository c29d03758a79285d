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

    def is_one_word(found: re.Match[str]) -> bool:
        if found.start() not in halves:
            return False
        if found[1] in SOFT:
            return True
        written = halves[found.start()]
        first, second = (half.lower() for half in written)
        if words[first + second] > 0 or compounds[first, second]:
            return words[first + second] > compounds[first, second]
        if second in CONJUNCTIONS or (words[first] > 0 and words[second] > 0):
            return False
        if written[1][0].isupper() and not "".join(written).isupper():
            return False
        # Short of the margin, a hyphen is a speaker who breaks off, or a prefix in a list.
        line = text[max(0, found.start() - WIDEST_PAGE) : found.start()].rpartition("\n")[2]
        return "\f" in found[0] or (" " in line and margin / 2 <= len(line) < WIDEST_PAGE)

    return breaks.sub(lambda found: "" if is_one_word(found) else found[0], text)
