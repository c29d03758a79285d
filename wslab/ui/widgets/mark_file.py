"""The CSV file that keeps a reader's marks."""

import codecs
import os
import re
from hashlib import sha256
from io import StringIO
from pathlib import Path

import pandas as pd
from filelock import FileLock

from wslab._base.errors import WslabError
from wslab._base.paths import cache_folder
from wslab.io.files import reading
from wslab.io.tables import below_header, column_name, naming, unguarded, write_csv

FORMAT = "1"
HIT, MISS = "hit", "miss"
COLUMNS = ["format", "id", "mark"]
_ID = re.compile(r"(?m)^\"?1\"?[,;\t]\"?(x[0-9a-f]{16})")


class MarkFile:
    """It is read again before each change, so that no other mark is lost.

    Marks that were read once outlive damage to the file, and the next change writes them back.

    Attributes
    ----------
    damage : str
        What was amiss at the last reading, if anything.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.name, self.path = Path(path).name, Path(path).expanduser().resolve()
        self.damage = ""
        self._seen = pd.DataFrame(columns=COLUMNS, dtype=object)

    def marks(self) -> dict[str, str]:
        table = self._read()
        return dict(zip(table["id"], _marks(table), strict=True))

    def save(self, key: str, mark: str, cells: dict[str, str]) -> None:
        lock = sha256(os.fsencode(self.path)).hexdigest()[:16]
        with FileLock(cache_folder("marks") / f"{lock}.lock"):
            table = self._read().copy()
            if (table["id"] == key).any():
                table.loc[table["id"] == key, "mark"] = mark
            else:
                row = {column_name(name): cell for name, cell in cells.items()}
                row |= {"format": FORMAT, "id": key, "mark": mark}
                table = pd.concat([table, pd.DataFrame([row], dtype=object)])
            write_csv(table, self.path)

    def _read(self) -> pd.DataFrame:
        table, self.damage = self._seen.iloc[:0], ""
        if self.path.exists():
            with reading(self.path) as source:
                # This decoder leaves out a last character that is cut in two.
                text = codecs.getincrementaldecoder("utf-8-sig")().decode(source.read_bytes())
            text = text.rstrip("\0")  # as a crash leaves them
            cut = not text.endswith(("\n", "\r")) or text.count('"') % 2 == 1
            if not ",".join(COLUMNS).startswith(re.sub("[;\t]", ",", text.strip())):
                table = self._table(text, cut)
            if cut:
                self.damage = f"{self.name} {'seems cut short' if text else 'is empty'}."
        lost = self._seen[~self._seen["id"].isin(table["id"])]
        if len(lost):
            table = pd.concat([table, lost]).fillna("")
            self.damage = f"{self.name} has lost marks; your next click writes them back."
        self._seen = table
        return table

    def _table(self, text: str, cut: bool) -> pd.DataFrame:
        closed = text + '"' * (text.count('"') % 2)
        with naming(self.name):
            found = below_header(StringIO(closed, newline=""), set(COLUMNS).issubset)
            rows = [cells for _, cells in found[1]] if found else []
        foreign = WslabError(f"{self.name} holds no marks in format {FORMAT}; choose another file.")
        if found is None:
            raise foreign
        table = pd.DataFrame(rows, columns=list(map(column_name, found[0])), dtype=object)
        table = table.map(unguarded)[(table != "").any(axis=1)]
        if closed != text and set(_ID.findall(text)) - set(table["id"]):
            raise WslabError(f"A quotation mark in {self.name} is not closed; close or remove it.")
        if cut and len(table) and _marks(table).iloc[-1] not in (HIT, MISS):
            table = table.iloc[:-1]
        if (table["format"].str.strip() != FORMAT).any():
            raise foreign
        return table[COLUMNS] if cut and table.empty else table  # the last name may be cut too


def _marks(table: pd.DataFrame) -> pd.Series:
    return table["mark"].str.strip().str.lower()
