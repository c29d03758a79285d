"""CQL's token syntax, read into a tree. docs/methods.md describes the notation."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, NamedTuple, NoReturn

import polars as pl
import pyparsing as pp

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
    text = re.sub(r"\s", " ", pattern).replace("“", '"').replace("”", '"')
    tree = _GRAMMAR.parse_string(text.rstrip())[0]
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


def _fail(text: str, place: int, problem: str) -> NoReturn:
    """Point at the first symbol from this place on, or else at the end."""
    found = SYMBOL.search(text, place)
    symbol, place = (found[0], found.start()) if found else (" ", len(text))
    if symbol == '"':
        problem = 'this quotation mark is never closed; add a " after the word.'
    raise WslabError(
        f"At character {place + 1}, {problem}\n{text}\n{' ' * place}{'^' * len(symbol)}"
    )


def _fault(problem: str, start: str = ".?") -> pp.ParserElement:
    """The last of some alternatives: what begins with `start` is refused, and named at `{0}`."""
    return pp.Regex(start).set_parse_action(
        lambda text, place, found: _fail(text, place, problem.format(found[0]))
    )


def _as(make: Callable[..., object], parts: pp.ParserElement) -> pp.ParserElement:
    """Each of the parts is an argument of `make`."""
    return parts.copy().add_parse_action(lambda _text, _place, found: make(*found))


def _value(text: str, place: int, found: Any) -> str:
    value = normal(found[0][1:-1].replace('\\"', '"'))
    if " " in value:
        _fail(text, place, "a token has no spaces; give each word its own quotation marks.")
    if value in tuple(".?*+()[]{}|^$"):
        value = "\\" + value  # by itself, it can only be meant as punctuation
    try:
        pl.Series([""]).str.contains(value)
    except pl.exceptions.PolarsError:
        _fail(
            text, place, "this is not a regular expression; put \\ before a bracket or other sign."
        )
    return value


def _check_tags(text: str, place: int, found: Any) -> None:
    for tag in found[0].upper().split("|") if re.fullmatch(r"[\w|]+", found[0]) else ():
        if tag not in TAGS.split():
            hint = suggestion(tag, TAGS.lower().split(), f"use fine_tag, or one of {TAGS}")
            _fail(text, place, f"there is no tag {tag}; {hint}")


def _bounds(text: str, place: int, found: Any) -> tuple[int, int | None]:
    symbol = REPEATS.get(found[0], found[0]).replace(" ", "")
    bounds = re.fullmatch(r"\{([0-9]{1,3})(,([0-9]{0,3}))?\}", symbol)
    if not bounds:
        _fail(text, place, "this is not a number of repeats; write {2}, {0,3} or {1,}.")
    least = int(bounds[1])
    most = least if bounds[2] is None else int(bounds[3]) if bounds[3] else None
    if not least <= (least if most is None else most) <= MOST_REPEATS:
        _fail(
            text, place, f"the repeats must rise, to {MOST_REPEATS} at most; write as in {{0,3}}."
        )
    return least, most


def _item(
    slot: str, node: Node, bounds: tuple[int, int | None] | None = None, lazy: str = ""
) -> Node:
    if bounds:
        node = Group(((node,),), "", *bounds, bool(lazy))
    return _labelled(node, slot, any(token.head for token in tokens_in(node))) if slot else node


def _grammar() -> pp.ParserElement:
    """From a test's value up to a whole pattern."""
    skip = pp.Suppress
    value = pp.Regex(r'"(?:[^"\\]|\\.)+"').set_parse_action(_value) | _fault(
        'a value is needed; put it in "double quotation marks".'
    )
    attribute = pp.one_of(ATTRIBUTES, as_keyword=True) | _fault(
        f"an attribute is needed; choose from {', '.join(ATTRIBUTES)}."
    )
    equals = pp.one_of("= !=") | _fault('= or != is missing; write as in [tag="ADJ"].')
    test = _as(
        lambda name, how, value: Test(name, value, how == "!="),
        pp.Keyword("tag") + equals + value.copy().add_parse_action(_check_tags)
        | attribute + equals + value,
    )
    tests = pp.DelimitedList(pp.Group(pp.DelimitedList(test, "&")), "|")
    unjoined = _fault(
        "two tests need joining; put & or | between them.", rf"({'|'.join(ATTRIBUTES)})\b"
    )
    token = (
        _as(Token, skip("[") + skip("]"))
        | _as(
            lambda *ors: Token(tuple(map(tuple, ors))), skip("[") + tests + (skip("]") | unjoined)
        )
        | _fault("this bracket is never closed; add a ].", r"\[")
        | _as(lambda word: Token(((Test("word", word),),)), pp.FollowedBy('"') + value)
    )
    head = skip("@") + (token | _fault("@ marks one token; put a [token] after it."))
    options = pp.Forward()
    atom = (
        token
        | _as(lambda marked: marked._replace(head=True), head)
        | _as(
            lambda bracket, group: group._replace(look=bracket[2:]),
            pp.Regex(r"\((\?<?[=!])?") + options + skip(")"),
        )
        | _fault("this bracket is never closed; add a ).", r"\(")
        | _as(EDGES.get, pp.one_of(list(EDGES)))
        | _as(
            lambda name: options.parse_string(SHORTHANDS[name])[0],
            pp.one_of(list(SHORTHANDS), as_keyword=True),
        )
        | _fault('a tag needs its brackets; write [tag="{0}"].', rf"({TAGS.replace(' ', '|')})\b")
        | _fault(
            f'{{0}} is none of {", ".join(SHORTHANDS)}; for a word write "{{0}}".', r"[^\W_]+\b"
        )
        | _fault('a token is missing; write a "word", a [tag="ADJ"], or [] for any token.')
    )
    slot = pp.one_of(SLOTS) + skip(":") | _fault(
        "there is no slot {0!r}; write target: or feature:.", r"\w+(?= *:)"
    )
    repeats = pp.Regex(r"[?*+]|\{([^{}]*\})?").set_parse_action(_bounds) + pp.Opt("?")
    item = _as(_item, pp.Opt(slot, "") + atom + pp.Opt(repeats))
    sequence = pp.Group(item + pp.ZeroOrMore(item, stop_on=pp.Regex(r"[)|]|$")))
    options <<= _as(lambda *ors: Group(tuple(map(tuple, ors))), pp.DelimitedList(sequence, "|"))
    return options + (pp.StringEnd() | _fault("this bracket closes nothing; remove it."))


_GRAMMAR = _grammar()
