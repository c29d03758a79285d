"""A first, rough cut of text into stretches that no word crosses.

The word pattern then reads each distinct stretch once instead of every token. With Polars alone,
encoding takes about twice as long.
"""

import numba
import numpy as np
import polars as pl
from numpy.typing import NDArray

from wslab.corpus.piece import Piece

Bytes = NDArray[np.uint8]

MAY_BE_IN_A_WORD = np.array([b > 127 or chr(b).isalnum() or chr(b) == "'" for b in range(256)])


def cut(text: bytes, sentence_starts: NDArray[np.int64]) -> Piece:
    """The stretches of UTF-8 text, given the byte at which each sentence starts."""
    spellings, ids, lengths = _cut(np.frombuffer(text, np.uint8), sentence_starts)
    types = pl.Series([spellings.tobytes().decode()]).str.split(" ")[0][:-1]
    return Piece(types, ids, lengths)


@numba.njit(cache=True, nogil=True)
def _cut(
    text: Bytes, starts: NDArray[np.int64]
) -> tuple[Bytes, NDArray[np.uint32], NDArray[np.int64]]:
    """The distinct stretches, each with a space after it; the ids; the sentences' lengths."""
    most = len(text) // 2 + len(starts)
    ids, lengths = np.empty(most, np.uint32), np.zeros(len(starts) - 1, np.int64)
    spellings, places = np.empty(len(text) + most, np.uint8), np.zeros(most + 1, np.int32)
    hashes = np.empty(most, np.uint32)
    table = np.full(2**12, -1, np.int32)  # open addressing, at most a quarter full
    tokens = types = 0
    for sentence in range(len(lengths)):
        end, limit = starts[sentence], starts[sentence + 1]
        while end < limit:
            start, code = end, 2166136261
            while end < limit and MAY_BE_IN_A_WORD[text[np.uint64(end)]]:
                code = ((code ^ text[np.uint64(end)]) * 16777619) & 0xFFFFFFFF  # FNV-1a
                end += 1
            size = end - start
            end += 1
            if size == 0:
                continue
            code ^= code >> 15
            slot = code & (len(table) - 1)
            found = table[slot]
            while found >= 0:
                place = places[found]
                if hashes[found] == code and places[found + 1] - place == size + 1:
                    same = 0
                    while same < size and spellings[place + same] == text[start + same]:
                        same += 1
                    if same == size:
                        break
                slot = (slot + 1) & (len(table) - 1)
                found = table[slot]
            if found < 0:
                found, place = types, places[types]
                for i in range(size):
                    spellings[place + i] = text[start + i]
                spellings[place + size] = ord(" ")
                table[slot], hashes[types], places[types + 1] = types, code, place + size + 1
                types += 1
                if 4 * types > len(table):
                    table = _table(hashes[:types], 4 * len(table))
            ids[tokens] = found
            tokens += 1
            lengths[sentence] += 1
    return spellings[: places[types]], ids[:tokens], lengths


@numba.njit(cache=True, nogil=True)
def _table(hashes: NDArray[np.uint32], size: int) -> NDArray[np.int32]:
    table = np.full(size, -1, np.int32)
    for number, code in enumerate(hashes):
        slot = code & (size - 1)
        while table[slot] >= 0:
            slot = (slot + 1) & (size - 1)
        table[slot] = number
    return table
