"""A pattern as a regular expression over a text in which each token is one character."""

from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl
import regex
from numpy.typing import NDArray

from wslab._base.arrays import Numbers
from wslab._base.errors import WslabError
from wslab.corpus.store.tokenising import normalise
from wslab.methods.contexts.patterns.notation import SLOTS, Node, Test, Token, read, tokens_in

PATIENCE = 20  # seconds for one pattern on one table of tokens
FIRST_CODE = 0x100
# `start` and `end` (one past the last token) and the two places count from the sentence's start.
MATCHES = pl.Schema(
    {
        **dict.fromkeys(("sentence", "start", "end", "target_at", "feature_at"), pl.Int64()),
        **{slot + end: pl.String() for slot in SLOTS for end in ("", "_tag", "_form")},
    }
)


class Typed(NamedTuple):
    """Parsed sentences, with each distinct token apart, so that it is tested only once."""

    types: pl.DataFrame
    type_of: Numbers
    sentences: Numbers

    @classmethod
    def of(cls, tokens: pl.DataFrame) -> "Typed":
        alike = [name for name in tokens.columns if name not in ("sentence", "head", "relation")]
        first = tokens.with_row_index().select(pl.first("index").over(alike))["index"].to_numpy()
        is_first = first == np.arange(len(first))
        types = tokens.filter(is_first)
        types = types.with_columns(word=normalise(types["form"]))
        return cls(types, (is_first.cumsum() - 1)[first], tokens["sentence"].to_numpy())

    def only(self, sentences: NDArray[np.bool_]) -> "Typed":
        kept = sentences[self.sentences]
        return Typed(self.types, self.type_of[kept], self.sentences[kept])


def match(pattern: str, tokens: pl.DataFrame | Typed) -> pl.DataFrame:
    """Each pair of a target and a feature, once, in a table of parsed sentences."""
    tree = read(pattern)
    types, type_of, sentences = tokens if isinstance(tokens, Typed) else Typed.of(tokens)
    if not len(sentences):
        return pl.DataFrame(schema=MATCHES)
    kinds = list({token.options: None for token in tokens_in(tree, looking=True)})
    # Tokens that pass the same tests get the same character.
    passed = types.with_columns(_passes(k).alias(str(i)) for i, k in enumerate(kinds))
    passed = passed.select(map(str, range(len(kinds))))
    codes = passed.select(pl.struct(pl.all()).rank("dense")).to_series().to_numpy()
    _, examples = np.unique(codes, return_index=True)
    classes = {
        kind: "".join(chr(FIRST_CODE + 1 + c) for c in np.flatnonzero(column.to_numpy()[examples]))
        for kind, column in zip(kinds, passed, strict=True)
    }
    codes = codes[type_of]
    firsts = np.flatnonzero(np.diff(sentences, prepend=-1))
    text = np.insert(codes + FIRST_CODE, firsts, ord("\n")).astype("<u4").tobytes()
    token_at = np.insert(np.arange(len(codes)), firsts, -1)

    expression = regex.compile(_expression(tree, classes), regex.MULTILINE)
    try:
        places = [
            (hit.start(), hit.end() - 1, target, feature)
            for hit in expression.finditer(
                text.decode("utf-32-le"), overlapped=True, timeout=PATIENCE
            )
            for target, feature in product(hit.starts("target"), hit.starts("feature"))
            if target != feature
        ]
    except TimeoutError:
        raise WslabError(
            f"The pattern {pattern} matches in too many ways; put limits like {{0,3}} for * and +."
        ) from None
    start, last, target, feature = token_at[np.array(places, np.int64).reshape(-1, 4)].T
    first = firsts[np.searchsorted(firsts, start, side="right") - 1]
    columns = [
        *(sentences[start], start - first, last + 1 - first, target - first, feature - first),
        *(types[name].gather(type_of[target]) for name in ("lemma", "tag", "word")),
        *(types[name].gather(type_of[feature]) for name in ("lemma", "tag", "word")),
    ]
    table = pl.DataFrame(dict(zip(MATCHES, columns, strict=True)), MATCHES)
    return table.unique(["sentence", "target_at", "feature_at"], keep="first", maintain_order=True)


def _passes(options: tuple[tuple[Test, ...], ...]) -> pl.Expr:
    def holds(test: Test) -> pl.Expr:
        return pl.col(test.attribute).str.contains(f"(?i)^(?:{test.value})$") != test.negated

    return pl.any_horizontal(pl.all_horizontal(True, *map(holds, tests)) for tests in options)


def _expression(node: Node, classes: dict[tuple[tuple[Test, ...], ...], str]) -> str:
    if isinstance(node, Token):
        one = f"[\x00{classes[node.options]}]"  # no token is \x00, but a class cannot be empty
        return f"(?P<{node.slot}>{one})" if node.slot else one
    options = ("".join(_expression(item, classes) for item in option) for option in node.options)
    times = f"{{{node.least},{'' if node.most is None else node.most}}}" + "?" * node.lazy
    return f"(?{node.look or ':'}{'|'.join(options)}){'' if times == '{1,1}' else times}"
