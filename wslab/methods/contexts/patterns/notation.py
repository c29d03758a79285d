"""CQL's token syntax, read into a tree. docs/methods.md describes the notation."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple, NoReturn

import polars as pl

from wslab._base.cache import cached
from wslab._base.errors import WslabError, suggestion
from wslab._base.spelling import normal

ATTRIBUTES = ("word", "lemma", "tag", "fine_tag")
SLOTS = ("target", "feature")
TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
SHORTHANDS = {
    "NOUN": '@[tag="NOUN"] (?! "-"? [tag="NOUN"])',
    "SINGULAR": '@[fine_tag="NN" & tag="NOUN"] (?! "-"? [tag="NOUN"])',
    "PLURAL": '@[fine_tag="NNS"] (?! "-"? [tag="NOUN"])',
    "MODIFIERS": r'[tag="DET|NUM" | fine_tag="PRP\$"]? ([tag="ADV"]? [tag="ADJ"])? '
    '[tag="ADJ|NOUN|PROPN" | word="-"]{0,3}',
    "INFINITIVE": '@[tag="VERB" & fine_tag="VB"]',
    "INFINITIVES": 'INFINITIVE ("," INFINITIVE){0,3} (","? "and|or" INFINITIVE)?',
    "NP": "MODIFIERS NOUN",
    "LIST": 'NP ("," NP){0,6} (","? "and|or" NP)?',
    "PLURALS": 'MODIFIERS PLURAL ("," MODIFIERS PLURAL){0,6} (","? "and|or" MODIFIERS PLURAL)?',
}
MOST_REPEATS = 100
SYMBOL = re.compile(r'"(?:[^"\\]|\\.)*"|\(\?<?[=!]|</?s>|!=|\{[^{}]*\}|\w+|\S')
REPEATS = {"?": "{0,1}", "*": "{0,}", "+": "{1,}"}


class Test(NamedTuple):
    """An attribute against a regular expression, which must match all of it."""

    attribute: str
    value: str
    negated: bool = False


class Token(NamedTuple):
    """A token passes if it passes every test of one of the `options`."""

    options: tuple[tuple[Test, ...], ...] = ((),)
    slot: str | None = None
    head: bool = False


class Group(NamedTuple):
    """One of some sequences, from `least` to `most` times.

    One with a `look`, such as `!` for `(?!`, is a look-around, and takes up no tokens.
    """

    options: tuple[tuple["Token | Group", ...], ...]
    look: str = ""
    least: int = 1
    most: int | None = 1
    lazy: bool = False


Node = Token | Group
EDGES = {"<s>": Group((), "=^"), "</s>": Group((), "=$")}


@cached
def read(pattern: str) -> Group:
    """The tree of a pattern, which must have both slots."""
    reader = _Reader(pattern)
    tree = reader.group()
    if reader.next:
        reader.fail("this bracket closes nothing; remove it.")
    for slot in SLOTS:
        if not any(token.slot == slot for token in tokens_in(tree)):
            raise WslabError(
                f"The pattern has no {slot}; label a token as in "
                'target:NOUN "and" "other" feature:NP.'
            )
    return tree


def tokens_in(node: Node, looking: bool = False) -> Iterator[Token]:
    """The tokens that a node takes up, and with `looking` also those of its look-arounds."""
    if isinstance(node, Token):
        yield node
    elif looking or not node.look:
        for item in chain(*node.options):
            yield from tokens_in(item, looking)


def _labelled(node: Node, slot: str, heads_only: bool) -> Node:
    if isinstance(node, Token):
        return node._replace(slot=slot) if node.head or not heads_only else node
    options = tuple(tuple(_labelled(n, slot, heads_only) for n in o) for o in node.options)
    return node if node.look else node._replace(options=options)


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = re.sub(r"\s", " ", text).replace("“", '"').replace("”", '"')
        self.symbols = [(m.group(), m.start()) for m in SYMBOL.finditer(self.text)]
        self.symbols.append(("", len(self.text.rstrip())))
        self.at = 0

    @property
    def next(self) -> str:
        return self.symbols[self.at][0]

    def take(self, symbol: str) -> bool:
        is_next = self.next == symbol
        self.at += is_next
        return is_next

    def fail(self, problem: str, at: int | None = None) -> NoReturn:
        symbol, place = self.symbols[self.at if at is None else at]
        if symbol == '"':
            problem = 'this quotation mark is never closed; add a " after the word.'
        pointer = " " * place + "^" * max(1, len(symbol))
        raise WslabError(f"At character {place + 1}, {problem}\n{self.text}\n{pointer}")

    def group(self, look: str = "") -> Group:
        options = [[self.item()]]
        while self.next not in ("", ")"):
            if self.take("|"):
                options.append([])
            options[-1].append(self.item())
        return Group(tuple(map(tuple, options)), look)

    def item(self) -> Node:
        slot = self.next
        if not slot or self.symbols[self.at + 1][0] != ":":
            return self.repeated(self.atom())
        if slot not in SLOTS:
            self.fail(f"there is no slot {slot!r}; write target: or feature:.")
        self.at += 2
        node = self.repeated(self.atom())
        return _labelled(node, slot, any(token.head for token in tokens_in(node)))

    def repeated(self, node: Node) -> Node:
        symbol = REPEATS.get(self.next, self.next).replace(" ", "")
        if not symbol.startswith("{"):
            return node
        bounds = re.fullmatch(r"\{([0-9]{1,3})(,([0-9]{0,3}))?\}", symbol)
        if not bounds:
            self.fail("this is not a number of repeats; write {2}, {0,3} or {1,}.")
        least = int(bounds[1])
        most = least if bounds[2] is None else int(bounds[3]) if bounds[3] else None
        if not least <= (least if most is None else most) <= MOST_REPEATS:
            self.fail(f"the repeats must rise, to {MOST_REPEATS} at most; write as in {{0,3}}.")
        self.at += 1
        return Group(((node,),), least=least, most=most, lazy=self.take("?"))

    def atom(self) -> Node:
        head, start, symbol = self.take("@"), self.at, self.next
        if self.take("["):
            return Token(((),) if self.take("]") else self.tests(start), head=head)
        if symbol.startswith('"'):
            return Token(((Test("word", self.value("word")),),), head=head)
        if head:
            self.fail("@ marks one token; put a [token] after it.")
        self.at += 1
        if symbol.startswith("("):
            group = self.group(look=symbol[2:])
            if not self.take(")"):
                self.fail("this bracket is never closed; add a ).", start)
            return group
        if symbol in EDGES or symbol in SHORTHANDS:
            return EDGES.get(symbol) or _Reader(SHORTHANDS[symbol]).group()
        if symbol in TAGS.split():
            self.fail(f'a tag needs its brackets; write [tag="{symbol}"].', start)
        if symbol.isalnum():
            known = ", ".join(SHORTHANDS)
            self.fail(f'{symbol} is none of {known}; for a word write "{symbol}".', start)
        self.fail('a token is missing; write a "word", a [tag="ADJ"], or [] for any token.', start)

    def tests(self, start: int) -> tuple[tuple[Test, ...], ...]:
        options = [[self.test()]]
        while not self.take("]"):
            if self.take("|"):
                options.append([])
            elif self.next in ATTRIBUTES:
                self.fail("two tests need joining; put & or | between them.")
            elif not self.take("&"):
                self.fail("this bracket is never closed; add a ].", start)
            options[-1].append(self.test())
        return tuple(map(tuple, options))

    def test(self) -> Test:
        attribute = self.next
        if attribute not in ATTRIBUTES:
            self.fail(f"an attribute is needed; choose from {', '.join(ATTRIBUTES)}.")
        self.at += 1
        negated = self.take("!=")
        if not negated and not self.take("="):
            self.fail(f'= or != is missing; write as in [{attribute}="..."].')
        return Test(attribute, self.value(attribute), negated)

    def value(self, attribute: str) -> str:
        if len(self.next) < 3 or not self.next.startswith('"'):
            self.fail('a value is needed; put it in "double quotation marks".')
        value = normal(self.next[1:-1].replace('\\"', '"'))
        if " " in value:
            self.fail("a token has no spaces; give each word its own quotation marks.")
        if value in tuple(".?*+()[]{}|^$"):
            value = "\\" + value  # by itself, it can only be meant as punctuation
        try:
            pl.Series([""]).str.contains(value)
        except pl.exceptions.PolarsError:
            self.fail("this is not a regular expression; put \\ before a bracket or other sign.")
        if attribute == "tag" and re.fullmatch(r"[\w|]+", value):
            for tag in value.upper().split("|"):
                if tag not in TAGS.split():
                    hint = suggestion(tag, TAGS.lower().split(), f"use fine_tag, or one of {TAGS}")
                    self.fail(f"there is no tag {tag}; {hint}")
        self.at += 1
        return value
