"""Joining the words of a phrase, such as *New York*, into one."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from wslab._base.arrays import starts_of
from wslab.corpus.store.layer import Piece


def joined(piece: Piece, phrases: Sequence[str]) -> Piece:
    """From left to right within each sentence, the longest phrase first.

    Both are in the stored spelling, and a phrase has a space between its words.
    """
    wanted = {tuple(phrase.split(" ")): len(piece.types) + n for n, phrase in enumerate(phrases)}
    sizes = sorted(set(map(len, wanted)), reverse=True)
    first, second = (piece.types.is_in([p[n] for p in wanted]).to_numpy() for n in (0, 1))
    places = np.flatnonzero(first[piece.ids[:-1]] & second[piece.ids[1:]])
    starts, words = starts_of(piece.lengths), piece.types.to_numpy()
    ends = starts[np.searchsorted(starts, places, "right")]
    ids, kept = piece.ids.copy(), np.ones(len(piece.ids), bool)
    for place, end in zip(places.tolist(), ends.tolist(), strict=True):
        ahead = tuple(words[piece.ids[place : min(end, place + sizes[0])]])
        if kept[place] and (found := next((ahead[:n] for n in sizes if ahead[:n] in wanted), ())):
            ids[place], kept[place + 1 : place + len(found)] = wanted[found], False
    used, renumbered = np.unique(ids[kept], return_inverse=True)
    types = pl.concat([piece.types, pl.Series(phrases, dtype=pl.String)]).gather(used)
    return Piece(types, renumbered.astype(np.uint32), np.diff(starts_of(kept)[starts]))
