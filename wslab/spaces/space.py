"""A word space: a matrix whose labels and marginals travel with it."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sized
from copy import copy
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from wslab import metrics
from wslab._base import arrays, display
from wslab._base.arrays import Matrix
from wslab._base.cache import size_of
from wslab._base.errors import WslabError, suggestion, whole_number
from wslab._base.settings import name_of
from wslab._base.spelling import as_words, spellings
from wslab._base.version import __version__
from wslab.io.vectors import dense_vectors, formats, triples
from wslab.metrics import Metric
from wslab.spaces import labelling
from wslab.spaces.reduction import Basis, Reduction
from wslab.weighting import ROW_BY_ROW, Marginals, Weighting, look_up_weighting

# The steps of a record after which the cells are counts no more.
PAST_COUNTS = {
    "weighted": ("weight(", "join(", "rank", "CLUTO"),
    "reduced": ("reduce(", "LSA(", "word2vec"),
}


class Origin(NamedTuple):
    """The ways back from a space's cells, which `explain` follows."""

    lines: Callable[[str, str, int | None], pd.DataFrame] | None = None  # of a word and a column
    unreduced: "Space | None" = None
    project: Callable[[Matrix], Matrix] | None = None  # from rows of the unreduced space


class Space:
    """Words as rows, contexts as columns. No method changes a space: each returns a new one.

    The parameters are its attributes too.

    Parameters
    ----------
    matrix : scipy.sparse.csr_array or numpy.ndarray
    rows, columns : pandas.Index
        The labels: a list, or a dict of each word's place, such as scikit-learn's `vocabulary_`.
        No word may have two rows.
    marginals : Marginals
        The totals that weightings use; by default the matrix's own.
    frequencies : numpy.ndarray or None
        Each row's corpus frequency, where it is known.
    record : dict
        How the space was made, as plain JSON.
    aliases : dict
        The row for a word that has none of its own, such as the lemma for an inflected form.
    metric
        The metric to use where none is named.
    origin
        For wslab's own use: the way back to the corpus lines.

    Examples
    --------
    >>> import wslab as ws
    >>> space = ws.Space(np.array([[3, 0], [3, 3]]), ["owl", "bat"], ["hoots", "bites"])
    >>> list(space.rows), space.distance("owl", "bat", metric="euclidean")
    (['owl', 'bat'], 3.0)
    """

    def __init__(
        self,
        matrix: Matrix,
        rows: Iterable[str],
        columns: Iterable[str],
        *,
        marginals: Marginals | None = None,
        frequencies: NDArray[np.int64] | None = None,
        record: Mapping[str, Any] | None = None,
        aliases: Mapping[str, str] | None = None,
        metric: str | Metric = "cosine",
        origin: Origin | None = None,
    ) -> None:
        self.matrix, self.rows, self.columns = labelling.labelled(matrix, rows, columns)
        if frequencies is not None:
            frequencies = np.asarray(frequencies)
            if frequencies.shape != (len(self.rows),) or frequencies.dtype.kind not in "iuf":
                raise WslabError("The frequencies must be a list with one number for each row.")
        if not (isinstance(record, Mapping | None) and isinstance(aliases, Mapping | None)):
            raise WslabError("The record and the aliases must be dicts, or be left out.")
        if marginals is not None and not (isinstance(marginals, Sized) and len(marginals) == 3):
            raise WslabError("The marginals must be three: the rows' totals, the columns', and N.")
        self._marginals, self.frequencies = marginals and Marginals(*marginals), frequencies
        self.record: dict[str, Any] = {"version": __version__, "steps": [], **(record or {})}
        self.aliases, self.metric, self.origin = dict(aliases or {}), metric, origin or Origin()

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> "Space":
        """A space from a table of numbers with words as its index; its marginals are its own."""
        if not isinstance(frame, pd.DataFrame):
            raise WslabError(
                f"A {type(frame).__name__} is not a DataFrame; make one with words as its index."
            )
        matrix = frame.to_numpy()
        if matrix.dtype.kind not in "biuf":
            matrix = frame.apply(pd.to_numeric, errors="coerce").to_numpy(float, True, np.nan)
        matrix = matrix.astype(float if matrix.dtype.kind == "f" else np.int64)
        return cls(matrix, map(str, frame.index), map(str, frame.columns))

    def to_frame(self) -> pd.DataFrame:
        """The matrix as a dense table."""
        arrays.check_fits(*self.shape, "A frame", "select some rows first, or count fewer dims")
        return display.Table(arrays.dense(self.matrix), self.rows, self.columns, copy=True)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self.rows), len(self.columns)

    @cached_property
    def marginals(self) -> Marginals:
        """The totals of `rows` and `columns`, and the `total`, which give expected counts."""
        return self._marginals or Marginals.of(self.matrix)

    @property
    def axes(self) -> str:
        """What tells one fit's dimensions from another's; nothing where columns are contexts."""
        return self.record.get("axes", "")

    def weight(self, weighting: str | Weighting = "ppmi") -> "Space":
        """Weight the counts, by a name or by a function `weighting(counts, marginals)`.

        A named weighting refuses a space that is weighted or reduced already, as a recipe's is.
        """
        if weighting != "frequency" and not callable(weighting) and (done := self.past_counts()):
            raise WslabError(
                f"This space is {done}, and {weighting} needs counts; weight what "
                "ws.count gives, or set the recipe's own weighting."
            )
        rows, columns, total = self.marginals
        function = look_up_weighting(weighting)

        def weighted(counts: Matrix, part: slice) -> Matrix:
            if callable(weighting):
                cells = function(counts.copy(), Marginals(rows.copy(), columns.copy(), total))
            elif weighting != "frequency" and arrays.values(counts).min(initial=0) < 0:
                raise WslabError("This space has negative values, so it holds no counts to weight.")
            else:
                cells = function(counts, Marginals(rows[part], columns, total))
            if sparse.issparse(cells):
                # It shares arrays with the counts, and SciPy sorts and prunes those in place.
                cells = sparse.csr_array(cells, copy=True)
                cells.eliminate_zeros()
            if np.shape(cells) != counts.shape or not np.isfinite(arrays.values(cells)).all():
                raise WslabError(
                    f"The weighting {name_of(weighting)} must give a finite matrix of the shape "
                    f"{self.shape}; check it for a logarithm of 0 or a division by 0."
                )
            return cells

        if weighting in ROW_BY_ROW and sparse.issparse(self.matrix):
            matrix = arrays.stacked(arrays.in_blocks(weighted, self.matrix), self.matrix.nnz)
        else:
            matrix = weighted(self.matrix, slice(None))
        return self.derived(f"weight({name_of(weighting)!r})", matrix, marginals=self.marginals)

    def past_counts(self) -> str:
        """What the record says was last done to the counts; nothing if they are as counted."""
        for step in reversed(self.record["steps"]):
            for state, starts in PAST_COUNTS.items():
                if step.startswith(starts) and step != "weight('frequency')":
                    return f"{state} already, by {step:.80}"
        return ""

    def reduce(
        self,
        method: str = "svd",
        dims: int = 300,
        *,
        power: float = 1.0,
        skip: int = 0,
        seed: int = 0,
    ) -> "Space":
        """Fit a reduction on all these rows. The arguments are those of `Reduction`."""
        reduction = Reduction(method, dims, power=power, skip=skip, seed=seed)
        basis = reduction.fit(self.matrix, reduction.dims + reduction.skip)
        return self.projected(reduction, basis)

    def projected(
        self, reduction: Reduction, basis: Basis, project: Callable[[Matrix], Matrix] | None = None
    ) -> "Space":
        """These rows on a fitted basis. To do so again, it keeps the basis or else `project`."""
        r, contexts = reduction, np.array(self.columns[:100], str)
        return self.derived(
            f"reduce({r.method!r}, {r.dims}, power={r.power}, skip={r.skip}, seed={r.seed})",
            r.project(self.matrix, basis),
            [f"{r.method}{i + 1}" for i in range(r.skip, r.skip + r.dims)],
            {
                "singular_values": basis.singular_values[r.skip :][: r.dims].tolist(),
                "axes": f"{arrays.digest(basis.components[0])} {arrays.digest(contexts)} {r.power}",
            },
            origin=Origin(None, self, project or partial(r.project, basis=basis)),
        )

    def select(self, words: Iterable[str]) -> "Space":
        """These words' rows, in this order, with the same marginals."""
        rows = list(dict.fromkeys(self.require_row(word, empty=True) for word in as_words(words)))
        return self.copy_with(
            matrix=self.matrix[rows],
            rows=self.rows[rows],
            record=self.record | {"has_targets": True},
            marginals=self.marginals._replace(rows=self.marginals.rows[rows]),
            frequencies=None if self.frequencies is None else self.frequencies[rows],
        )

    def on(self, columns: pd.Index, labels: Iterable[str] | None = None) -> "Space":
        """The counts in these columns, with zeros for one that the space lacks."""
        places = self.columns.get_indexer(columns)
        found, totals = np.flatnonzero(places >= 0), np.zeros(len(columns))
        cells = np.ones(len(found), self.matrix.dtype), (places[found], found)
        matrix = self.matrix @ sparse.csr_array(cells, (self.shape[1], len(columns)))
        totals[found] = self.marginals.columns[places[found]]
        return self.copy_with(
            matrix=sparse.csr_array(matrix).sorted_indices(),
            columns=columns if labels is None else labels,
            marginals=self.marginals._replace(columns=totals),
        )

    def with_rows(self, other: "Space") -> "Space":
        """These rows, and then those of a space with the same columns."""
        stack = sparse.vstack if sparse.issparse(self.matrix) else np.vstack
        return Space(
            stack([self.matrix, other.matrix]),
            self.rows.append(other.rows),
            self.columns,
            aliases=other.aliases,
            metric=self.metric,
        )

    def __contains__(self, word: object) -> bool:
        """Whether the word has a row that is not all zeros."""
        row = self.find_row(word) if isinstance(word, str) else None
        return row is not None and bool(self.filled[row])

    def frequency(self, word: str) -> int | None:
        """The word's corpus frequency, or None if the space does not know it."""
        row = self.find_row(word)
        return None if row is None or self.frequencies is None else int(self.frequencies[row])

    def distance(self, word: str, other: str, metric: str | Metric | None = None) -> float:
        """The distance between two words, by default under the recipe's metric or the cosine."""
        return float(self.distances([word], [other], metric).iloc[0, 0])

    def distances(
        self,
        words: Iterable[str] | None = None,
        candidates: Iterable[str] | None = None,
        metric: str | Metric | None = None,
    ) -> pd.DataFrame:
        """A table of distances, with a row for each word and a column for each candidate.

        By default the words are all the space's, and the candidates are the words.
        """
        words = list(self.rows[self.filled]) if words is None else as_words(words)
        candidates = words if candidates is None else as_words(candidates)
        a, b = self.matrix_of(words), self.matrix_of(candidates)
        table = metrics.distances(a, b, metric or self.metric)
        return display.Table(table, labelling.index(words), labelling.index(candidates), copy=False)

    def neighbours(
        self, word: str | pd.Series, n: int = 10, metric: str | Metric | None = None
    ) -> pd.DataFrame:
        """The `n` other words that are nearest to a word, or to a Series such as `vector` gives.

        The columns are word and distance. Only this space's rows are searched, and `attrs["among"]`
        says how many. A notebook shows that, and the words' frequencies.

        >>> import wslab as ws
        >>> space = ws.count(ws.Corpus.from_texts(["an owl flies", "a bat flies"]), ws.Window(1))
        >>> space.neighbours("owl", 1)
          word  distance
        0  bat       0.5
        """
        if not isinstance(word, pd.Series | np.ndarray):
            row = self.require_row(word)
            return self._nearest(self.matrix[[row]], n, metric or self.metric, [row])
        if self.axes and (getattr(word, "attrs", {}).get("axes") or self.axes) != self.axes:
            raise WslabError(
                "This vector is of another space, whose dimensions are not aligned with these; "
                "compare the word's neighbours in each, or use unreduced spaces."
            )
        return self._nearest(labelling.as_row(word, self.columns), n, metric or self.metric, [])

    def _nearest(
        self, point: Matrix, n: int, metric: str | Metric, left_out: list[int]
    ) -> pd.DataFrame:
        point = sparse.csr_array(point) if sparse.issparse(self.matrix) else point
        distances = metrics.distances(point, self.matrix, metric)[0]
        others = np.setdiff1d(np.flatnonzero(self.filled), left_out, assume_unique=True)
        order = np.argsort(distances[others].round(12), kind="stable")
        nearest = others[order[: whole_number(n, "The number of neighbours")]]
        words = self.rows[nearest].tolist()
        return display.searched(
            pd.DataFrame({"word": words, "distance": distances[nearest]}),
            f"Among the {self.filled.sum():,} words of this space.",
            None if self.frequencies is None else pd.Series(self.frequencies[nearest], words),
        )

    def vector(self, word: str) -> pd.Series:
        """A word's row. Vectors can be added and subtracted, and `neighbours` takes the result."""
        vector = pd.Series(arrays.dense(self.matrix_of([word]))[0], self.columns, name=word)
        vector.attrs["axes"] = self.axes
        return vector

    def analogy(self, a: str, b: str, c: str, n: int = 5) -> pd.DataFrame:
        """`a` is to `b` as `c` is to what? The `n` words nearest to b - a + c, less those three.

        The three are scaled to length 1 first, and nearness is by the cosine.

        >>> rows = {"man": [1, 0, 0], "woman": [0, 1, 0], "king": [1, 0, 1], "queen": [0, 1, 1]}
        >>> Space.from_frame(pd.DataFrame(rows).T).analogy("man", "king", "woman")["word"][0]
        'queen'
        """
        rows = [self.require_row(word) for word in (a, b, c)]
        point = np.array([[-1, 1, 1]]) @ arrays.dense(arrays.normalise(self.matrix[rows]))
        given = {str(word).lower() for word in self.rows[rows]}  # `Woman` is no answer either
        left_out = [row for row, word in enumerate(self.rows) if str(word).lower() in given]
        return self._nearest(point, n, "cosine", left_out)

    def axis(self, positive: Iterable[str], negative: Iterable[str]) -> pd.Series:
        """Where each word lies on the line from the `negative` words to the `positive` ones.

        Every row is scaled to length 1, and the line joins the two poles' means. So a word's
        projection is its cosine with that line, from -1 to 1, or NaN for a row of zeros.

        >>> rows = {"man": [1, 0, 0], "woman": [0, 1, 0], "king": [1, 0, 1], "queen": [0, 1, 1]}
        >>> Space.from_frame(pd.DataFrame(rows).T).axis(["woman"], ["man"]).round(2).to_dict()
        {'man': -0.71, 'woman': 0.71, 'king': -0.5, 'queen': 0.5}
        """
        poles = [self.matrix_of(as_words(words)) for words in (positive, negative)]
        if not all(pole.shape[0] for pole in poles):
            raise WslabError("An axis needs a word at each pole, as in axis(['good'], ['bad']).")
        line = np.subtract(*(arrays.dense(arrays.normalise(pole)).mean(axis=0) for pole in poles))
        if (length := np.linalg.norm(line)) < 1e-9:
            raise WslabError("The two poles are at the same place; give them different words.")
        places = arrays.normalise(self.matrix) @ (line / length)
        return pd.Series(places, self.rows, name="projection").where(self.filled)

    def top_contexts(self, word: str, n: int = 10) -> pd.DataFrame:
        """A word's `n` heaviest contexts, in the columns context and weight."""
        weights = arrays.dense(self.matrix_of([word]))[0]
        seen = np.flatnonzero(weights)
        top = seen[np.argsort(-weights[seen], kind="stable")[: whole_number(n, "n")]]
        return display.Table({"context": self.columns[top].tolist(), "weight": weights[top]})

    def save_vectors(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write the space in a format of `load_vectors`. Only `.wslab` keeps all of it."""
        if not isinstance(path, str | os.PathLike):
            raise WslabError(f"{path!r:.60} is not a path; give one such as 'vectors.wslab'.")
        formats.write(self, path, format)

    def to_triples(self) -> pd.DataFrame:
        """The filled cells, in the columns target, context and count."""
        return triples.to_frame(self)

    def to_gensim(self) -> Any:
        """The rows as gensim's `KeyedVectors`, in single precision."""
        return dense_vectors.to_gensim(self)

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        """For each row, whether it has any weight."""
        if not sparse.issparse(self.matrix):
            return self.matrix.any(axis=1)
        filled = np.diff(self.matrix.indptr) > 0
        # Most rows are settled by their first cell.
        unsure = np.flatnonzero(filled)[self.matrix.data[self.matrix.indptr[:-1][filled]] == 0]
        if len(unsure):
            filled[unsure] = (self.matrix[unsure] != 0).sum(axis=1) > 0
        return filled

    @cached_property
    def _row_numbers(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.rows.tolist())}

    def find_row(self, word: str) -> int | None:
        """The row of a word as written, in lower case, with its commonest tag, or by its lemma."""
        numbers = self._row_numbers
        if isinstance(word, Hashable) and word in numbers:
            return numbers[word]
        forms = spellings(word)
        for table in (numbers, self._commonest_tags):
            if (row := next((table[form] for form in forms if form in table), None)) is not None:
                return row
        return next((numbers.get(self.aliases[f]) for f in forms if f in self.aliases), None)

    @cached_property
    def _commonest_tags(self) -> dict[str, int]:
        """For rows such as `owl/NOUN`: each bare word's row. With no frequencies, its first."""
        order = np.arange(len(self.rows))
        if self.frequencies is not None:
            order = np.argsort(-self.frequencies, kind="stable")
        labels = self.rows.to_numpy()
        parts = ((str(labels[row]).rpartition("/"), int(row)) for row in order[::-1])
        return {word: row for (word, _, tag), row in parts if word and tag.isupper()}

    def require_row(self, word: str, empty: bool = False) -> int:
        """As `find_row`, but an unknown word is an error; so is one of zeros, unless `empty`."""
        row = self.find_row(word)
        if row is None:
            hint = suggestion(word, map(str, self.rows[:50_000]), "try another word")
            least = 0 if self.frequencies is None else self.frequencies.min(initial=2**62)
            is_cut = least > 1 and not self.record.get("has_targets")
            kept = f", which leaves out words seen under {least:,} times" if is_cut else ""
            raise WslabError(f"The word {word!r} is not in the space{kept}; {hint}")
        if not (empty or self.filled[row]):
            if self.frequency(word) == 0:
                raise WslabError(f"The word {word!r} is not in the corpus; check its spelling.")
            raise WslabError(
                f"The word {word!r} has only zeros: none of its contexts is left after the "
                "cut-off and the weighting. Lower the cut-off, or use more contexts or text."
            )
        return row

    def matrix_of(self, words: Iterable[str]) -> Matrix:
        """These words' rows, none of which may be missing."""
        return self.matrix[[self.require_row(word) for word in words]]

    def row_label(self, word: str) -> str:
        """A word as its row is labelled; an unknown one stays as it is."""
        return word if (row := self.find_row(word)) is None else self.rows[row]

    def copy_with(self, **changes: Any) -> "Space":
        """A space with some of the constructor's arguments changed."""
        if changes.keys() <= {"record", "metric", "origin"}:  # no cell needs checking again
            vars(space := copy(self)).update(changes)
            return space
        names = "matrix", "rows", "columns", "frequencies", "record", "aliases", "metric", "origin"
        own: dict[str, Any] = {name: getattr(self, name) for name in names}
        own["marginals"] = self._marginals
        return Space(**own | changes)

    def derived(
        self,
        step: str,
        matrix: Matrix,
        columns: Iterable[str] | None = None,
        facts: Mapping[str, Any] | None = None,
        **changes: Any,
    ) -> "Space":
        """The same words after one more step, which the record tells along with any `facts`."""
        record = {key: value for key, value in self.record.items() if key != "recipe"}
        if columns is not None:
            record["axes"] = arrays.digest(matrix[:1])
        record |= {"steps": [*self.record["steps"], step], **(facts or {})}
        new = {"matrix": matrix, "record": record, "marginals": None, "metric": "cosine"}
        new_columns = {} if columns is None else {"columns": columns, "origin": None}
        return self.copy_with(**new | new_columns | changes)

    @property
    def nbytes(self) -> int:
        """About what it takes in memory, with a megabyte for its labels."""
        return size_of((self.matrix, self.origin.unreduced)) + 2**20

    def __repr__(self) -> str:
        return f"<Space: {len(self.rows):,} words by {len(self.columns):,} dimensions>"

    def _repr_html_(self) -> str:
        cells = np.count_nonzero(arrays.values(self.matrix))
        facts = {
            "corpus": self.record.get("corpus", {}).get("name", ""),
            "made by": " → ".join(self.record["steps"]),
            "non-zero cells": f"{cells:,} ({cells / max(1, np.prod(self.shape, dtype=float)):.1%})",
            "missing": display.some(list(self.rows[~self.filled])),
        }
        corner = pd.DataFrame(arrays.dense(self.matrix[:6, :10]), self.rows[:6], self.columns[:10])
        return display.card(repr(self).strip("<>"), facts, corner)


def check_space(space: object) -> None:
    if not isinstance(space, Space):
        raise WslabError(
            f"{space!r:.60} is not a space; make one with recipe.build(corpus), ws.load_vectors "
            "or ws.Space.from_frame."
        )
