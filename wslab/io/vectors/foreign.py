"""Other people's files of vectors: the rows that are left out, and the files that are refused."""

import csv
import re
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

from wslab._base import display
from wslab._base.errors import WslabError, warn
from wslab.io.cells import is_number
from wslab.io.files import opened

PICKLE = (
    "a pickle, which can run code; if you trust it, open it with gensim and give the KeyedVectors"
)
WITH_WORDS = "give its matrix and its words to ws.Space"
SIGNATURES = {
    rb"\Z": "empty, with not even a first line; get a whole copy of it",
    rb"\xba\x16\x4f\x2f": "a model of fastText's; give the .vec file that is published with it",
    rb"\x80[\x02-\x05]": PICKLE,
    rb"\x93NUMPY": f"a NumPy array, which has no words; {WITH_WORDS}",
    rb"%%MatrixMarket": f"in Matrix Market; read it with scipy.io.mmread, and {WITH_WORDS}",
    rb"MATLAB \d\.\d MAT-file": f"a file of MATLAB's, not CLUTO's; {WITH_WORDS}",
    rb"\xff\xfe|\xfe\xff": "in UTF-16; save it as UTF-8",
    rb"PK\x03\x04": "a damaged zip archive; get a whole copy of it",
    rb"\x1f\x8b": "compressed with gzip; unpack it, or end its name in .gz",
    rb".{257}ustar(\x00|  \x00)": "a tar archive; unpack it, and give the file of vectors",
    rb"version https://git-lfs": "a pointer of Git LFS; download the file that it stands for",
    rb"(?i)\s*<(!doctype html|html>\s*<)": "a web page; download the file of vectors itself",
}
STRAY_BYTE = re.compile("[\udc80-\udcff]")  # as "surrogateescape" decodes one
LONGEST_LINE = 1_000_000  # characters


def usable_rows(words: list[str], matrix: Any, source: object) -> dict[str, Any]:
    """Each word's first row. Published files have a few words that are blank, cut or repeated."""
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        if word.strip(" \t\r\n") and not STRAY_BYTE.search(word):
            rows.setdefault(word, row)
    if len(rows) == len(words):
        return {"matrix": matrix, "rows": words}
    if not rows:
        raise WslabError(f"Each word of {source} is blank or not UTF-8; mend the file.")
    odd = [repr(word) for row, word in enumerate(words) if rows.get(word) != row]
    warn(
        f"Of the {len(words):,} vectors of {source}, {len(odd):,} are left out, since the word "
        f"is a duplicate, blank or not UTF-8: {display.some(odd, 5)}."
    )
    return {"matrix": matrix[list(rows.values())], "rows": list(rows)}


def refuse_by_signature(path: Path) -> None:
    with opened(path, "rb") as file:
        head = file.read(300)
    if head.startswith(b"PK") and is_zipfile(path):
        with ZipFile(path) as archive:
            members = display.some(archive.namelist())
        raise WslabError(f"{path} is a zip archive of {members}; unpack it, and give one file.")
    for signature, what in SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            raise WslabError(f"{path} is {what}.")


def refuse_matrix(path: Path) -> None:
    """For a file that could not be read: say so if it is a matrix, as R and pandas write one."""
    with opened(path, "rt", encoding="utf-8-sig", errors="replace") as file:
        lines = [file.readline(LONGEST_LINE).rstrip() for _ in range(2)]
    if re.fullmatch(r"\d+ \d+", lines[0]):  # word2vec's sizes
        return
    for separator in "\t;, ":
        try:
            first, second = (next(csv.reader([line], delimiter=separator), []) for line in lines)
        except csv.Error:
            return
        extra = len(second) - len(first)  # R names no column for the words
        if len(second) < 3 or extra not in (0, 1) or not all(map(is_number, second[1:])):
            continue
        names = first[1 - extra :]
        counts_up = names == list(map(str, range(len(names))))  # pandas' own names
        has_header = not any(map(is_number, names)) or (counts_up and not first[0])
        if has_header or (not extra and separator != " "):
            options = f"sep={separator!r}, index_col=0, keep_default_na=False"
            options += ", header=None" * (not has_header) + ", decimal=','" * ("," in second[1])
            raise WslabError(
                f"{path} is a matrix with a row for each word{' below a header' * has_header}; "
                f"read it with ws.Space.from_frame(pd.read_csv({str(path)!r}, {options}))."
            ) from None
