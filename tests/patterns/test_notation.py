import polars as pl
import pytest

from wslab import WslabError
from wslab.methods.contexts.patterns.matcher import match
from wslab.methods.contexts.patterns.notation import read
from wslab.methods.contexts.patterns.rules import Rule, rules_of

TAGS = {"N": "NOUN", "J": "ADJ", "V": "VERB"}


def pairs(pattern, *sentences):
    """On hand-tagged tokens: `owls/NNS`. A lemma is its form without a final s."""
    rows = []
    for number, sentence in enumerate(sentences):
        for token in sentence.split():
            form, _, fine = token.partition("/")
            rows.append((number, form, form.lower().rstrip("s"), TAGS.get(fine[:1], "X"), fine))
    tokens = pl.DataFrame(rows, ["sentence", "form", "lemma", "tag", "fine_tag"], orient="row")
    found = match(pattern, tokens)
    return sorted(found["target"] + " " + found["feature"])


@pytest.mark.parametrize(
    ("pattern", "sentence", "expected"),
    [
        ('target:[] "AND" feature:[]', "a And b andy c", ["a b"]),
        ('target:[] "x"? feature:"b"', "a x b", ["a b", "x b"]),
        ('target:"a" []{1,2} feature:"b"', "a b x x b", []),
        ('target:"a" []* feature:"b|c"', "a b c", ["a c"]),
        ('target:"a" []*? feature:"b|c"', "a b c", ["a b"]),
        ('target:"a" feature:[tag="ADJ"]+', "a b/JJ c/JJ d", ["a b", "a c"]),
        ('target:"a" feature:[tag="ADJ" & lemma!="b"]', "a b/JJ a c/JJ a d", ["a c"]),
        ('target:"a" feature:[tag="ADJ" | word=".*ing"]', "a b/JJ a king a d", ["a b", "a king"]),
        ('target:[] "." feature:[]', "a . b x c", ["a b"]),
        ('target:"a" ("x" "y" | "z") feature:[]', "a x y b a z c a x d", ["a b", "a c"]),
        ('<s> target:[] feature:[] (?! "x")', "a b c", ["a b"]),
        ('(?<= "x") target:[] feature:[] </s>', "x a b x c d", ["c d"]),
        ('target:PLURAL "x" feature:NP', "owls/NNS x big/JJ sea/NN bird/NN", ["owl bird"]),
        ('target:PLURAL "x" feature:NP', "owl/NN x bird/NN", []),
        ('target:"a" feature:LIST', "a b/NN , c/NN , or d/NN x e/NN", ["a b", "a c", "a d"]),
    ],
)
def test_the_notation(pattern, sentence, expected):
    assert pairs(pattern, sentence) == expected


def test_a_match_stays_within_its_sentence():
    assert pairs("target:[] []* feature:[]", "a", "b c", "d") == ["b c"]


@pytest.mark.parametrize(
    ("pattern", "fault", "words"),
    [
        ("target:[] such feature:[]", "such", 'write "such"'),
        ('target:[] feature:[] "as', '"', "never closed"),
        ('target:[] feature:[tag="ADJ"', "[", "never closed"),
        ('target:[] (feature:[] "a"', "(", "never closed"),
        ("target:[] feature:[])", ")", "closes nothing"),
        ('target:[pos="ADJ"] feature:[]', "pos", "word, lemma"),
        ('target:[tag="NOUNS"] feature:[]', '"NOUNS"', "did you mean 'noun'"),
        ('target:[] "such as" feature:[]', '"such as"', "no spaces"),
        ('target:[] "a(" feature:[]', '"a("', "regular expression"),
        ("target:[] []{3,1} feature:[]", "{3,1}", "must rise"),
        ("x:[] feature:[]", "x", "no slot"),
        ("target:[] feature:", "", "token is missing"),
    ],
)
def test_a_message_points_at_the_fault(pattern, fault, words):
    with pytest.raises(WslabError, match=words) as caught:
        read(pattern)
    _, text, pointer = str(caught.value).split("\n")
    assert text[pointer.index("^") : len(pointer)] == fault


def test_no_cut_or_dropped_character_gives_another_kind_of_error():
    pattern = '<s> target:NP ([tag="ADJ" & lemma!="a|b"]{0,2}? | ",") (?! "x") feature:@[]'
    refused = 0
    for i in range(len(pattern)):
        for damaged in (pattern[:i], pattern[:i] + pattern[i + 1 :]):
            try:
                pairs(damaged, "a/NN b")
            except WslabError:
                refused += 1
    assert refused > len(pattern)


def test_a_file_is_read_and_its_faults_are_named(tmp_path):
    path = tmp_path / "mine.toml"
    entry = "[[pattern]]\nname = 'next'\nrelation = 'r'\npattern = 'target:[] feature:[]'\n"
    path.write_text(entry, "utf-8-sig")
    assert rules_of(path) == (Rule("next", "r", "target:[] feature:[]"),)
    for text, words in [
        (entry.replace("feature:", ""), "In 'next' of mine.toml: The pattern has no feature"),
        (entry.replace("relation", "role"), "incomplete"),
        (entry + "=", "not TOML"),
        ("format = 2\n" + entry, "upgrade"),
    ]:
        path.write_text(text, "utf-8")
        with pytest.raises(WslabError, match=words):
            rules_of(path)
