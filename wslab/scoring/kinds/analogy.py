"""Analogies: *man* is to *king* as *woman* is to what?"""

import numpy as np
import pandas as pd

from wslab.scoring.kinds.kind import Kind, Options, Outcome, Scorable, nearer

AT_ONCE = 500  # questions


class Analogy(Kind):
    """The answer must be the candidate x with the least d(b, x) - d(a, x) + d(c, x).

    Under the cosine that is the word nearest to b - a + c. The three given words are left out.
    Case makes no difference, and a tie is wrong. The items have two baselines: `with_given` is the
    choice where the three are not left out, and `nearest` is the neighbour of c.
    """

    columns = ("a", "b", "c", "answer")
    word_columns = "a|b|c|answer"
    among = 10_000  # beside the task's own

    def judge(self, model: Scorable, table: pd.DataFrame, options: Options) -> Outcome:
        cells, candidates = table[list(self.columns)].to_numpy(), options.candidates
        label = {word: candidates.label(word) for word in pd.unique(cells.ravel()) if word in model}
        wanted = list(dict.fromkeys([*candidates.words, *label.values()]))
        whole = candidates.model_of(wanted)
        words = pd.Index([word for word in wanted if word in whole], object)
        covered = pd.DataFrame(cells).isin(list(label)).to_numpy().all(axis=1)
        choices, correct = np.full((3, len(table)), "", object), np.zeros(len(table), bool)
        if covered.any():
            ids = words.get_indexer(pd.Index(cells.ravel()).map(label)).reshape(cells.shape)
            cues = np.unique(ids[covered, :3])
            apart = np.asarray(whole.distances(words[cues], words, options.metric), float)
            folded = pd.factorize(words.str.lower())[0]
            for items in np.array_split(np.flatnonzero(covered), covered.sum() // AT_ONCE + 1):
                is_word = folded == folded[ids[items]].T[..., None]
                found, correct[items] = _choose(apart[cues.searchsorted(ids[items, :3].T)], is_word)
                choices[:, items] = words.to_numpy()[found]
        chosen = dict(zip(["chosen", "with_given", "nearest"], choices, strict=True))
        table = table.assign(**chosen, correct=correct, covered=covered)
        table.attrs = {"candidates": len(words)}
        return Outcome(table)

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
