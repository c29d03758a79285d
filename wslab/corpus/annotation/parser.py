"""spaCy, behind plain lists and tables."""

from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

import numpy as np
import polars as pl

from wslab._base.errors import WslabError
from wslab.corpus.document import TOKENS
from wslab.corpus.store.tokenising import normalise
from wslab.io import downloads

DEFAULT_MODEL = "en_core_web_sm"
# These are their own singulars. spaCy's rules for English would make *specie* of *species*.
UNCHANGING = "barracks crossroads gallows headquarters means series species subspecies"
CORRECTIONS = 2  # Raise it whenever `corrected` changes, so that layers of lemmas are made again.


def edition(model: str) -> str:
    """The model's name and version, found without loading it. The default one is downloaded."""
    if wheel := _wheel(model):
        return _edition_of(wheel)
    meta = Path(model) / "meta.json"
    if meta.is_file():
        return f"{Path(model).resolve().name}-{sha256(meta.read_bytes()).hexdigest()[:8]}"
    try:
        return f"{model}-{metadata.version(model)}"
    except (metadata.PackageNotFoundError, ValueError):
        raise WslabError(
            f"Lemmas, tags and parses need spaCy's model {model!r}, which is not installed; "
            f"run: python -m spacy download {model}"
        ) from None


def _wheel(model: str) -> Path | None:
    """The default model's pinned wheel, where that model is not installed."""
    if model != DEFAULT_MODEL or find_spec(model) or (Path(model) / "meta.json").is_file():
        return None
    (download,) = downloads.sets()[model]
    return downloads.fetch_file(model, download, "Finding lemmas, tags and parses")


def _edition_of(wheel: Path) -> str:
    return "-".join(wheel.name.split("-")[:2])


@cache
def _load(model: str) -> Any:
    import spacy
    from thinc.api import use_ops

    wheel = _wheel(model)
    try:
        # With NumPy's matrix products in place of spaCy's own, parsing is half as fast again.
        with use_ops("numpy", use_blis=False):
            if wheel is None:
                return spacy.load(model, exclude=["ner"])
            # Unpacking is quick, and leaves no second copy that could be damaged unseen.
            with TemporaryDirectory(prefix="wslab-") as folder, ZipFile(wheel) as archive:
                archive.extractall(folder)
                return spacy.load(Path(folder, model, _edition_of(wheel)), exclude=["ner"])
    except (OSError, ValueError) as error:
        raise WslabError(f"spaCy cannot load {model!r} ({error}); name a trained model.") from None


def corrected(tokens: pl.DataFrame) -> pl.DataFrame:
    """An English model's rows with the right lemmas. Done on reading, it needs no new parse."""
    form = pl.col("form").str.to_lowercase()
    is_unchanging = (pl.col("tag") == "NOUN") & form.is_in(UNCHANGING.split())
    return tokens.with_columns(lemma=pl.when(is_unchanging).then(form).otherwise("lemma"))


def parse(model: str, numbers: Sequence[int], sentences: Sequence[str]) -> pl.DataFrame:
    """A row for each token, punctuation included."""
    texts = [" ".join(sentence.split()) for sentence in sentences]
    rows = [
        (number, t.text, t.lemma_ or t.text, t.pos_ or "X", t.tag_, t.head.i, t.dep_)
        for number, doc in zip(numbers, _load(model).pipe(texts, batch_size=32), strict=True)
        for t in doc
    ]
    table = pl.DataFrame(rows, TOKENS, orient="row")
    return table.with_columns(normalise(table["lemma"], language=_load(model).lang))


def tag_at(model: str, snippets: Sequence[tuple[str, int]]) -> list[tuple[str, str]]:
    """The lemma and tag of the token at a character of each text. Needs no parse."""
    docs = _load(model).pipe((text for text, _ in snippets), batch_size=128, disable=["parser"])
    lemmas_and_tags = []
    for doc, (_, place) in zip(docs, snippets, strict=True):
        token = doc[int(np.searchsorted([t.idx for t in doc], place, side="right")) - 1]
        lemmas_and_tags.append((token.lemma_ or token.text, token.pos_ or "X"))
    return lemmas_and_tags
