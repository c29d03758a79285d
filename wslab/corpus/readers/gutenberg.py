"""Project Gutenberg puts its own header and licence round each book."""

import re
from collections.abc import Iterable, Iterator

from wslab.corpus.document import Options

# The second form of each is that of older files. A long title runs on to another line.
MARK = re.compile(
    r"^[ \t]*(?:(?P<start>\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*]{0,300}\*{3})?"
    r"|\*END\*? ?THE SMALL PRINT)|\*{3} ?END OF TH(?:E|IS) PROJECT GUTENBERG"
    r"|End of (?:the |this )?Project Gutenberg(?:['’]s| E-?(?:book|text))).*",
    re.IGNORECASE | re.MULTILINE,
)
LONGEST_LICENCE = 50_000  # characters; more text than this is somebody's own


def without_licence(parts: Iterable[str], options: Options) -> Iterator[str]:
    """What lies between the marks, of one book or of several. Other text is left as it is."""
    in_licence, in_book, held = False, False, ""
    for part in parts:
        if not (in_licence or "GUTENBERG" in part or "Gutenberg" in part):
            yield part
            continue
        text, start, kept = held + part, 0, []
        for mark in MARK.finditer(text):
            if "*" not in mark[0] and not in_book:  # a sentence about the project, perhaps
                continue
            options.note("is from Project Gutenberg; the header and the licence are left out.")
            before = text[start : mark.start()]
            is_theirs = in_licence or (mark["start"] and not in_book)
            if not is_theirs or len(before) > LONGEST_LICENCE:
                kept.append(before)
            in_book = bool(mark["start"])
            in_licence, start = not in_book, mark.end()
        held = text[start:]
        if not in_licence or len(held) > LONGEST_LICENCE:
            kept.append(held)
            in_licence, held = False, ""
        if book := "".join(kept):
            yield book
