"""The corpus as a user holds it."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from wslab._base import display
from wslab._base.arrays import Numbers
from wslab._base.cache import cached
from wslab._base.errors import WslabError, check_name, warn, whole_number
from wslab._base.parallel import Executor
from wslab._base.record import with_record
from wslab._base.spelling import as_list
from wslab.corpus import concordance, metadata, sequences
from wslab.corpus.annotation.annotation import Annotation, annotation_of, parses_of
from wslab.corpus.opening import temporary_store
from wslab.corpus.readers.in_memory import labelled
from wslab.corpus.store.store import Store
from wslab.corpus.store.tokenising import Tokenising
from wslab.corpus.view import Spans, View
from wslab.io import cells

UNITS = ("word", "lemma", "lemma/tag")


class Corpus:
    """An encoded corpus, or a part of one. Get one from `load_corpus` or `Corpus.from_texts`.

    It has a `name`, and a `size` in tokens. Its `fingerprint` is equal for equal text, wherever it
    was encoded. `unit` is what counts as a word (see `by`), and `code` the Python that loads it.
    A sub-corpus has its own frequencies, and nothing is copied or encoded for it.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["The owl sleeps.", "An owl hoots."], genres=["day", "night"])
    >>> toy.size, toy.frequency("Owl"), toy.frequency("the owl"), "eagle" in toy
    (6, 2, 1, False)
    >>> toy.without([0]).vocabulary.to_dict()
    {'an': 1, 'hoots': 1, 'owl': 1}
    >>> toy.split("genre")
    {'day': <Corpus day: 3 tokens>, 'night': <Corpus night: 3 tokens>}
    """

    def __init__(
        self,
        store: Store,
        code: str,
        selection: Spans | None = None,
        name: str | None = None,
        original: "Corpus | None" = None,
        *,
        parser: str | None = None,
        unit: str = "word",
        annotation: Annotation | None = None,
        as_words: "Corpus | None" = None,
    ) -> None:
        self.unit, self.parser, self._units_from = unit, parser, annotation
        self._as_words = as_words
        self._in_units: dict[tuple[str, str], Corpus] = {}
        layer = annotation.layer(unit) if annotation else store.layer
        self.store, self.selection, self.original = store, selection, original
        self.view: View = View(store, layer, selection, original.view if original else None)
        self.name: str = name or store.about["name"]
        self.size = self.view.size
        self.code = code
        self.fingerprint = store.fingerprint
        if selection is not None:
            self.fingerprint += "-" + hashlib.sha256(np.stack(selection).data).hexdigest()[:8]
        if annotation:
            self.fingerprint += f"-{unit}-{layer.digest}"

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        titles: Iterable[str] | None = None,
        genres: Iterable[str] | None = None,
    ) -> "Corpus":
        """An uncached corpus with one document per string, whose lines are its paragraphs.

        A dict's keys are titles. `titles` and `genres` are one for each text, or one for all.
        """
        if isinstance(texts, str):
            texts = [texts]
        store = temporary_store(labelled(texts, titles, genres), Tokenising())
        return cls(store, "ws.Corpus.from_texts(texts)")

    def by(self, unit: str) -> "Corpus":
        """The same text with `"word"`, `"lemma"` or `"lemma/tag"` (as in `owl/NOUN`) as its words.

        This uses the full annotation where `wslab annotate` has made it, and otherwise the quick
        one, which takes a minute or two the first time.
        """
        check_name(unit, UNITS, "unit")
        if unit == self.unit:
            return self
        if self._as_words:
            return self._as_words.by(unit)
        annotation = self.annotation
        if (unit, annotation.name) not in self._in_units:
            original = self.original.by(unit) if self.original else None
            self._in_units[unit, annotation.name] = Corpus(
                self.store, f"{self.code}.by({unit!r})", self.selection, self.name, original,
                parser=self.parser, unit=unit, annotation=annotation, as_words=self,
            )  # fmt: skip
        return self._in_units[unit, annotation.name]

    def annotate(self, *, workers: int | None = None, executor: Executor = None) -> None:
        """Lemmatise, tag and parse the whole corpus. An interrupted run goes on where it stopped.

        Up to four processes parse, unless you give `workers`, or an `executor` such as Dask's.
        """
        parses_of(self.store, self.parser).complete(workers, executor, lasting=True)

    @property
    def annotation(self) -> Annotation:
        """The lemmas, tags and parses: full where they have been made, and otherwise quick."""
        return self._units_from or annotation_of(self.store, self.parser)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.view.find(word) is not None

    def frequency(self, word: str) -> int:
        """How often a word, or a sequence of words within a sentence, occurs; 0 if it does not.

        A word is looked up as written, then in lower case, then with its commonest tag, and last as
        a form of its usual lemma. Other text, such as `t-shirt`, is cut as the corpus was.
        In a pattern, `*` stands for any letters and `?` for one, as in `heart*` and `wom?n`, and
        `|` parts alternatives, as in `heart|soul` and `(old|young) man`. A word of the corpus, such
        as `5*`, is no pattern, nor does a `?` that ends several words make one.
        """
        return sequences.frequency(self.view, word)

    def label(self, word: str) -> str:
        """The word as this corpus spells it; an unknown one stays as it is."""
        word_id = self.view.find(word)
        return word if word_id is None else self.view.layer.vocabulary[word_id]

    @cached_property
    def vocabulary(self) -> pd.Series:
        """Each word's frequency, commonest first, with ties in alphabetical order."""
        view = self.view
        words = pd.Index(view.layer.vocabulary[view.ranking], dtype=object, name="word")
        return pd.Series(view.frequencies[view.ranking], words, name="frequency")

    @cached_property
    def documents(self) -> pd.DataFrame:
        """Title, genre, metadata and `tokens` of each document with text here, by its number."""
        pieces, numbers = self.pieces("documents")
        starts, ends, times = pieces.in_tokens(self.view.layer.sentence_starts)
        sizes = pd.Series((ends - starts) * times).groupby(numbers)
        table = self.store.described.join(sizes.sum().rename("tokens"), how="inner")
        table["genre"] = cells.one_spelling(table["genre"])
        return display.Table(table.rename_axis(metadata.NUMBER))

    @cached_property
    def genres(self) -> pd.Series:
        """The tokens of each genre, largest first. Documents with no genre count under `""`."""
        return self.documents.groupby("genre")["tokens"].sum().sort_values(ascending=False)

    def paragraphs(self, document: int) -> list[list[str]]:
        """A whole document, by its number: paragraphs, each a list of sentences as written."""
        store, document = self.store, self._checked(document)
        first, end = store.document_starts[document : document + 2]
        sentences = [sentence.strip() for sentence in store.sentences(range(first, end))]
        starts = store.starts("paragraph")
        marks = starts[starts.searchsorted(first) : starts.searchsorted(end) + 1] - first
        paragraphs = (list(filter(None, sentences[a:b])) for a, b in pairwise(marks))
        return [paragraph for paragraph in paragraphs if paragraph]

    def _checked(self, document: int) -> int:
        if whole_number(document, "A document's number", 0) >= len(self.store.document_starts) - 1:
            raise WslabError(f"There is no document {document}; see corpus.documents.")
        return int(document)

    def subset(
        self,
        size: float | None = None,
        part: int | None = None,
        genre: str | Sequence[str] | None = None,
        seed: int = 0,
    ) -> "Corpus":
        """A sub-corpus of one `genre` or several, and then of a `size` in tokens or as a share.

        Blocks of about 1,000 tokens are drawn from one seeded shuffle, so a smaller size lies
        within a larger one. `part` chooses among the disjoint sub-corpora of that size, from 0.

        >>> import wslab as ws
        >>> ws.Corpus.from_texts(["An old owl hoots."] * 1_000).subset(0.5, part=1).size
        2000
        """
        genres = (
            None
            if genre is None
            else tuple(g if isinstance(g, int) else cells.text(g) for g in as_list(genre))
        )
        if size is None and part:
            raise WslabError("A part needs a size: for the second half, give size=0.5, part=1.")
        if size is None and genres is None:
            return self
        if isinstance(size, bool) or not (size is None or (isinstance(size, Real) and size > 0)):
            raise WslabError(f"A size is a number of tokens or a share such as 0.5, not {size!r}.")
        part = whole_number(part or 0, "The part", 0)
        seed = whole_number(seed, "The seed", 0)
        return _subset(self.by("word"), size, part, genres, seed).by(self.unit)

    def where(self, mask: Any = None, /, **values: Any) -> "Corpus":
        """The sub-corpus of the documents that have some values, as in `where(author="Austen")`.

        Give any column of `documents` a value or a list; one that matches nothing is reported.
        Letter case counts only in titles and files, and a day holds all its moments. A `mask` is
        True or False for each document in order, such as `corpus.documents["year"] < 1900`.
        """
        total = len(self.store.described)
        kept = metadata.kept_by(mask, self.documents.index, total, self.store.metadata)
        chosen = metadata.matching(self.documents, kept, values)
        pieces, numbers = self.pieces("documents")
        said = ", ".join(f"{name}={value!r:.60}" for name, value in values.items())
        said = said if mask is None and values else f"{len(chosen):,} of its documents"
        call = f"where(**{values!r})"
        if mask is not None:
            call = f"without({self.documents.index.difference(chosen).tolist()})"
        return self.part(pieces.taken(np.isin(numbers, chosen)), f"{self.name} ({said})", call)

    def split(self, column: str) -> dict[Any, "Corpus"]:
        """A dict with a sub-corpus for each value of a column of `documents`, in their order.

        Documents with no value, and values with no words, are left out and reported.
        """
        values = metadata.column(self.documents, column)
        values = values.astype(object) if values.dtype == "category" else values
        values = cells.one_spelling(values, metadata.key_of(values))
        values = values.mask(values.astype(object) == "").convert_dtypes()
        if values.isna().all():
            raise WslabError(f"No document has a value for {column!r}; give metadata= that has.")
        if left_out := int(values.isna().sum()):
            warn(f"{left_out:,} of the documents have no {column}, and are in no part.")
        has_words = values.isin(values[self.documents["tokens"] > 0])
        if wordless := list(map(str, values[~has_words].dropna().unique())):
            warn(f"These values of {column} have no words, and no part: {display.some(wordless)}.")
        pieces, numbers = self.pieces("documents")
        codes, names = pd.factorize(values.where(has_words)[numbers])
        places: Any = pd.Series(codes).groupby(codes).indices
        return {
            value: self.part(pieces.taken(places[n]), str(value), f"where(**{ {column: value}!r})")
            for n, value in enumerate(names.tolist())
        }

    def pieces(self, unit: str) -> tuple[Spans, Numbers]:
        """Its stretches of sentences, cut into `documents` or `blocks`; and each one's number."""
        marks = self.store.block_starts if unit == "blocks" else self.store.document_starts
        return self.view.selection.pieces(marks)

    def part(self, selection: Spans, name: str = "", call: str = "subset(...)") -> "Corpus":
        """A sub-corpus in the same unit. `call` is how its `code` goes on."""
        if not selection.in_tokens(self.store.layer.sentence_starts).size() and name:
            raise WslabError(f"In {name} nothing is left; keep some documents that have words.")
        code = f"{self.by('word').code}.{call}"
        return Corpus(self.store, code, selection, name, parser=self.parser).by(self.unit)

    def without(self, documents: Iterable[int]) -> "Corpus":
        """A sub-corpus that lacks some documents, given by their numbers in `documents`."""
        numbers = sorted({self._checked(number) for number in as_list(documents)})
        if not numbers:
            return self
        pieces, own = self.pieces("documents")
        selection = pieces.taken(~np.isin(own, numbers))
        name = f"{self.name} (less {len(numbers):,} of its documents)"
        return self.part(selection, name, f"without({numbers})")

    def concordance(
        self,
        word: str,
        other: str | None = None,
        n: int | None = 10,
        *,
        window: int | tuple[int, int] | concordance.Window | None = None,
        width: int = 60,
        seed: int = 0,
        sort: str | None = None,
    ) -> pd.DataFrame:
        """A seeded sample of `n` lines with `word`, each with the metadata and place to cite it by.

        `word` and `other` are queries, as in `frequency`. A line must have `other` in the same
        sentence, or within `window` words, which may be `(left, right)` or a `Window`. It shows
        about `width` characters on each side, and stops where its document does. `sort` orders the
        sample by Unicode's collation of one place: `"R1"` is the first word to the right, `"L2"`
        the second to the left, and `"word"` the match. `n=None` gives all the lines, whose number
        is always in `attrs["matches"]`.

        The columns are left, word, right, title, genre, the other metadata, `document` and
        `position`. The word is in the paragraph `paragraphs(document)[position]`, in the whole
        corpus as in any part. Metadata with a name such as `word` are called `own_word`.

        >>> import wslab as ws
        >>> toy = ws.Corpus.from_texts(["The owl sleeps.", "An owl hoots."])
        >>> toy.concordance("owl", "hoots")[["left", "word", "right"]]
          left word   right
        0   An  owl  hoots.
        """
        settings: dict[str, Any] = {"word": word, "other": other, "n": n, "window": window}
        settings |= {"width": width, "seed": seed, "sort": sort}
        lines = concordance.search(self.view, **settings)
        return with_record(lines, "concordance", settings, corpus=self)

    @cached_property
    def resampling_unit(self) -> str:
        """Blocks stand in for documents where those are too few to resample."""
        few = len(np.unique(self.pieces("documents")[1][:10_000])) < 20
        return "blocks" if few and self.size > 20_000 else "documents"

    @cached  # the settings of a sweep all meet the same resamples
    def resampled(self, seed: int) -> "Corpus":
        """As many documents as this corpus has, drawn with replacement."""
        store, selection = self.store, self.view.selection
        marks = store.block_starts if self.resampling_unit == "blocks" else store.document_starts
        present = np.unique(self.pieces(self.resampling_unit)[1])
        drawn = np.random.default_rng(seed).choice(present, len(present))
        selection = selection.weighted(marks, np.bincount(drawn, minlength=len(marks)))
        words = self.by("word")
        resample = Corpus(store, words.code, selection, self.name, words, parser=self.parser)
        return resample.by(self.unit)

    def record(self) -> dict[str, object]:
        """What a result says of this corpus, as plain JSON. A sub-corpus names its documents."""
        record = {"name": self.name, "fingerprint": self.fingerprint, "tokens": self.size}
        if (self.original or self).selection is not None:
            record |= self.document_record
        if self._units_from:
            record |= {"unit": self.unit, "annotation": self._units_from.description}
        return record

    @cached_property
    def document_record(self) -> dict[str, object]:
        """How many `documents` have text here, and which are `selected`, as in `"0-14, 20"`."""
        numbers = pd.unique((self.original or self).pieces("documents")[1])
        firsts, lasts = (numbers[~np.isin(numbers + step, numbers)] for step in (-1, 1))
        runs = (f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))
        return {"documents": len(numbers), "selected": ", ".join(runs)}

    @property
    def nbytes(self) -> int:
        """What the ranking of its words takes in memory. Their frequencies are cached apart."""
        return 8 * min(self.size, len(self.view.layer.alphabetical))

    def __deepcopy__(self, memo: object) -> "Corpus":
        return self  # it never changes, and a temporary store must stay with its owner

    def __reduce__(self) -> tuple[Any, ...]:
        words = self.by("word")
        part = None if self.selection is None else np.stack(self.selection).tobytes()
        where = self.store, words.code, part, self.name, words.original
        return _reopened, (*where, self.parser, self.unit, self.fingerprint)

    def __repr__(self) -> str:
        return f"<Corpus {self.name}: {self.size:,} tokens>"

    def _repr_html_(self) -> str:
        genres = [f"{name} {size / self.size:.0%}" for name, size in self.genres.items() if name]
        facts = {
            "tokens": f"{self.size:,}",
            "distinct words": f"{len(self.view.ranking):,}",
            "documents": f"{len(self.documents):,}",
            "genres": display.some(genres),
            "unit": self.unit if self._units_from else "",
            "annotation": self._units_from.description if self._units_from else "",
            "fingerprint": self.fingerprint,
        }
        return display.card(f"Corpus {self.name}", facts)


@cached  # a worker meets the same corpus in job after job
def _reopened(
    store: Store,
    code: str,
    part: bytes | None,
    name: str,
    original: Corpus | None,
    parser: str | None,
    unit: str,
    fingerprint: str,  # which tells quick lemmas from full ones
) -> Corpus:
    selection = Spans(*np.frombuffer(part, np.int64).reshape(3, -1).copy()) if part else None
    return Corpus(store, code, selection, name, original, parser=parser).by(unit)


@cached  # a sub-corpus's frequencies take a pass over it, and sliders come back
def _subset(
    corpus: Corpus, size: float | None, part: int, genres: tuple[str | int, ...] | None, seed: int
) -> Corpus:
    store, selection = corpus.store, corpus.view.selection
    if genres is not None:
        if not any(corpus.genres.index):
            raise WslabError(f"{corpus.name} has no genres; take a sub-corpus by size instead.")
        kept, lacking = metadata.having(corpus.documents["genre"], genres)
        if lacking or not genres:
            raise WslabError(lacking or "The list of genres is empty; name one or more.")
        chosen = np.isin(store.described.index, kept.index[kept])
        selection = selection.weighted(store.document_starts, chosen)
    if size is not None:
        selection = _blocks(store, selection, size, part, seed)
    arguments = {
        "genre": genres and (genres[0] if len(genres) == 1 else list(genres)),
        "size": size and (float(size) if size <= 1 else int(size)),
        "part": part or None,
        "seed": (size and seed) or None,
    }
    call = ", ".join(f"{name}={value!r}" for name, value in arguments.items() if value is not None)
    code, name = f"{corpus.code}.subset({call})", f"{corpus.name} ({call})"
    return Corpus(store, code, selection, name, parser=corpus.parser)


def check_corpus(corpus: object) -> None:
    if not isinstance(corpus, Corpus):
        raise WslabError(f"{corpus!r:.60} is not a corpus; open one with ws.load_corpus first.")


def _blocks(store: Store, selection: Spans, size: float, part: int, seed: int) -> Spans:
    """Blocks from one shuffle, so that size is not confounded with genre."""
    marks = store.block_starts
    pieces, block = selection.pieces(marks)
    starts, ends, times = pieces.in_tokens(store.layer.sentence_starts)
    sizes = np.bincount(block, (ends - starts) * times, len(marks) - 1)
    total = int(sizes.sum())
    tokens = size * total if size <= 1 else size
    if tokens * (part + 1) > total + 1e-6:
        wanted = f"{part + 1} disjoint parts of " * (part > 0) + f"{tokens:,.0f} tokens"
        raise WslabError(f"There are only {total:,} tokens, too few for {wanted}; ask for less.")
    order = np.random.default_rng(seed).permutation(len(sizes))
    before = np.empty_like(sizes)
    before[order] = np.cumsum(sizes[order]) - sizes[order]
    chosen = (part * tokens <= before) & (before < (part + 1) * tokens)
    if not sizes[chosen].any():
        raise WslabError("Parts are made of blocks of about 1,000 tokens; ask for a larger size.")
    return selection.weighted(marks, chosen)
