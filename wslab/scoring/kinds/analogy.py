"""Analogies: *man* is to *king* as *woman* is to what?"""

import numpy as np
import pandas as pd

from wslab.scoring.kinds.kind import AccuracyKind, Options, Scorable, nearer

AMONG = 10_000  # commonest words that are candidates, beside the task's own
AT_ONCE = 500  # questions


class Analogy(AccuracyKind):
    """The answer must be the candidate x with the least d(b, x) - d(a, x) + d(c, x).

    Under the cosine that is the word nearest to b - a + c. The three given words are left out.
    Case makes no difference there, or to the answer. `with_given` is the choice where they are
    not left out, and `nearest` that of c's distance alone.
    """

    name = "analogy"
    columns = ("a", "b", "c", "answer")
    word_columns = "a|b|c|answer"

    def candidates(self, ranking: str | None) -> int | None:
        return AMONG

    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> pd.DataFrame:
        assert options.candidates is not None
        cells = table[list(self.columns)].to_numpy()
        label = {word: options.candidates.label(word) for word in pd.unique(cells.ravel())}
        known = [word for word in label if word in model]
        wanted = list(dict.fromkeys([*options.candidates.words, *(label[word] for word in known)]))
        whole = options.candidates.model_of(wanted)
        words = pd.Index([word for word in wanted if word in whole], object)
        place = {word: words.get_loc(label[word]) for word in known}
        covered = np.isin(cells, known).all(axis=1) if known else np.zeros(len(table), bool)
        choices, correct = np.full((3, len(table)), "", object), np.zeros(len(table), bool)
        if covered.any():
            ids = np.vectorize(place.get)(cells[covered])
            cues, rows = np.unique(ids[:, :3], return_inverse=True)
            apart = np.asarray(whole.distances(words[cues], words, options.metric), float)
            folded = pd.factorize(words.str.lower())[0]
            for first in range(0, len(ids), AT_ONCE):
                part = slice(first, first + AT_ONCE)
                items = np.flatnonzero(covered)[part]
                is_word = folded == folded[ids[part]].T[..., None]
                found, correct[items] = _choose(apart[rows.reshape(-1, 3)[part].T], is_word)
                choices[:, items] = words.to_numpy()[found]
        chosen = dict(zip(["chosen", "with_given", "nearest"], choices, strict=True))
        items = table.assign(**chosen, correct=correct, covered=covered)
        items.attrs = {"candidates": len(words)}
        return items

    def chance(self, items: pd.DataFrame) -> tuple[dict[str, float], str]:
        return {"accuracy": 1 / max(items.attrs["candidates"] - 3, 1)}, "one over the candidates"


def _choose(apart: np.ndarray, is_word: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From the distances of a, b and c: the three choices, and whether the first is right.

    `is_word` marks the candidates that are a, b, c and the answer.
    """
    a, b, c = apart
    scores, is_given, is_answer = b - a + c, is_word[:3].any(axis=0), is_word[3]
    with_given = scores.argmin(axis=1)
    scores[is_given] = c[is_given] = np.inf
    own, rival = (scores.min(1, initial=np.inf, where=some) for some in (is_answer, ~is_answer))
    return np.array([scores.argmin(axis=1), with_given, c.argmin(axis=1)]), nearer(own, rival)
