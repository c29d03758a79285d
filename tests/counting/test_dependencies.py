import re
from collections import Counter
from importlib.util import find_spec

import numpy as np
import polars as pl
import pytest

import wslab as ws
from wslab._base.errors import WslabWarning
from wslab.corpus.annotation import annotation, parser, usual
from wslab.methods.contexts import parsed_samples
from wslab.methods.contexts.dependencies import smoothed_rates

needs_model = pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="needs en_core_web_sm")
# A word, its context, a sentence that has them so related, and one that only has them both.
RELATIONS = [
    ("dog", "nsubj-of:chase", "The dog chased the cat.", "The cat chased the dog."),
    ("dog", "nsubjpass-of:chase", "The dog was chased.", "The dog was chasing a ball."),
    ("apple", "dobj-of:eat", "She ate the apple.", "She ate near the apple."),
    ("apple", "amod:red", "He bought a red apple.", "He put an apple in a red box."),
    ("run", "advmod:quickly", "They ran quickly.", "They ran, and we quickly hid."),
    ("cat", "conj:dog", "We like cats and dogs.", "We like cats, and dogs hate us."),
    ("knife", "compound:kitchen", "I need a kitchen knife.", "I left the knife in the kitchen."),
    ("box", "pobj-of:in", "It is in the box.", "The box is in the shed."),
    ("cup", "prep:of", "I want a cup of tea.", "Most of us want a cup."),
    ("tail", "poss:dog", "The dog's tail wagged.", "The dog has a tail."),
    ("owl", "det:the", "The owl saw a mouse.", "An owl saw the mouse."),
]


def cells(space):
    found = space.matrix.tocoo()
    return {
        (space.rows[r], space.columns[c]): n
        for r, c, n in zip(found.row, found.col, found.data, strict=True)
    }


def naive(path, label, keep=lambda relation: True, inverses=True):
    triples = Counter()
    for block in path.read_text("utf-8").split("\n\n"):
        lines = [line.split("\t") for line in block.splitlines()]
        words = {f[0]: f for f in lines if f[0].isdigit() and re.search(r"[^\W_]", f[1])}
        for word in words.values():
            if (head := words.get(word[6])) and keep(word[7]):
                triples[label(head), f"{word[7]}:{label(word)}"] += 1
                triples[label(word), f"{word[7]}-of:{label(head)}"] += inverses
    return +triples


def plain(word):
    return word.lower().replace("’", "'")


@pytest.mark.parametrize(
    ("unit", "label"),
    [
        ("word", lambda f: plain(f[1])),
        ("lemma", lambda f: plain(f[2])),
        ("lemma/tag", lambda f: f"{plain(f[2])}/{f[3]}"),
    ],
)
def test_counts_and_totals_equal_a_naive_count_over_a_treebank(shared, unit, label):
    path = shared / "formats" / "gum-athens.conllu"
    space = ws.count(ws.load_corpus(path), ws.Dependencies(), unit=unit)
    expected = naive(path, label)
    # As words, the corpus has "city's" where the treebank has two tokens.
    rows = {word for word, _ in expected} if unit != "word" else set(space.rows)
    assert cells(space) == {cell: n for cell, n in expected.items() if cell[0] in rows}
    totals = Counter()
    for (_, context), n in expected.items():
        totals[context] += n
    assert dict(zip(space.columns, space.marginals.columns, strict=True)) == totals
    assert list(space.columns) == sorted(totals, key=lambda c: (-totals[c], c))
    assert space.marginals.total == expected.total()


def test_a_choice_of_relations_covers_subtypes(shared):
    path = shared / "formats" / "gum-athens.conllu"
    corpus = ws.load_corpus(path).by("lemma")
    space = ws.count(corpus, ws.Dependencies(["nsubj", "dobj"], inverses=False))
    kept = ("nsubj", "nsubj:pass", "nsubj:outer", "obj")
    assert cells(space) == naive(path, lambda f: plain(f[2]), kept.__contains__, inverses=False)
    with pytest.raises(ws.WslabError, match="did you mean 'amod'"):
        ws.count(corpus, ws.Dependencies("amodd"))


@pytest.fixture(scope="module")
def examples():
    texts = [text for *_, match, miss in RELATIONS for text in (match, miss)]
    return ws.Corpus.from_texts(texts, titles=texts, genres=["a", "b"] * len(RELATIONS)).by("lemma")


@needs_model
@pytest.mark.parametrize(("word", "context", "match", "miss"), RELATIONS)
def test_a_relation_is_found_and_its_near_miss_is_not(examples, word, context, match, miss):
    relation = context.partition(":")[0].removesuffix("-of")
    space = ws.count(examples, ws.Dependencies(relation), [word])
    lines = space.origin.lines(word, context, None)
    assert match in list(lines["title"]) and miss not in list(lines["title"])
    assert cells(space)[word, context] == len(lines) == lines.attrs["matches"]
    assert all(found.lower().startswith(word[:1]) for found in lines["word"])


@needs_model
def test_sub_corpora_and_resamples_have_their_own_totals(examples):
    for corpus in (examples.subset(genre="a"), examples.resampled(1)):
        space = ws.count(corpus, ws.Dependencies())
        np.testing.assert_array_equal(space.marginals.columns, space.matrix.sum(axis=0))
        assert space.marginals.total == space.matrix.sum()
    assert space.columns.equals(ws.count(examples, ws.Dependencies()).columns)


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(usual, "BACKGROUND", 8)
    monkeypatch.setattr(annotation, "SENTENCES_PER_WORD", 5)
    colours = ["red", "green", "small", "big", "sweet", "sour"]
    texts = [f"The {who} ate a {c} apple." for who in ("boy", "girl", "horse") for c in colours]
    texts += ["We peel a pear.", "We slept."]
    return ws.Corpus.from_texts(texts, genres=["a", "b"] * 10).by("lemma")


@needs_model
def test_samples_are_capped_seeded_and_shared(quick):
    drawn = parsed_samples.sentences_of(quick, "apple")
    assert len(drawn) == 5 and set(drawn) <= set(usual.background(quick.store))
    assert list(parsed_samples.sentences_of(quick, "apple/NOUN")) == list(drawn)
    half = parsed_samples.sentences_of(quick.subset(genre="a"), "apple")
    assert len(half) == 5 and {n for n in drawn if n % 2 == 0} <= set(half) <= set(range(0, 18, 2))
    assert set(parsed_samples.sentences_of(quick.resampled(0), "apple")) <= set(drawn)
    assert list(parsed_samples.sentences_of(quick, "pear")) == [18]
    assert len(parsed_samples.sentences_of(quick, "zebra")) == 0


@needs_model
@pytest.mark.parametrize("unit", ["word", "lemma", "lemma/tag"])
def test_a_quick_row_uses_only_its_own_sample(quick, unit):
    alone, among = (
        ws.count(quick, ws.Dependencies(), words, unit=unit)
        for words in (["apple"], ["apple", "boy", "horse", "zebra"])
    )
    assert alone.marginals.rows[0] == 15  # five sentences: a determiner, an adjective and a verb
    assert alone.columns.equals(among.columns) and (alone.marginals.columns > 0).all()
    np.testing.assert_array_equal(*(s.weight("pmi").to_frame().iloc[0] for s in (alone, among)))
    assert "up to 5 sentences for each word" in alone.record["corpus"]["annotation"]


@needs_model
def test_resamples_and_background_rows_parse_nothing(quick, monkeypatch):
    space = ws.count(quick, ws.Dependencies(), ["horse", "pear"])
    assert cells(space)["pear", "dobj-of:peel"] == 1
    monkeypatch.setattr(parser, "parse", None)
    resample = quick.resampled(3)
    again = ws.count(resample, ws.Dependencies(), ["horse", "pear"])
    times = resample.view.selection.times_at(parsed_samples.sentences_of(quick, "horse"))
    assert again.columns.equals(space.columns)
    assert cells(again)["horse", "nsubj-of:eat"] == times.sum()
    thin = ws.count(quick, ws.Dependencies(sample="background"))
    assert cells(thin)["apple", "dobj-of:eat"] == (usual.background(quick.store) < 18).sum()


@needs_model
def test_samples_parsed_ahead_need_no_parser(quick, monkeypatch):
    parsed_samples.prepare_quick(quick, ["pear", "zebra"])
    monkeypatch.setattr(parser, "parse", None)
    assert cells(ws.count(quick, ws.Dependencies(), ["pear"]))["pear", "dobj-of:peel"] == 1


@needs_model
def test_a_quick_row_keeps_tokens_that_the_parser_gave_another_lemma(monkeypatch):
    monkeypatch.setattr(usual, "BACKGROUND", 5)
    texts = ["We saw a red bird."] * 5 + ["He bought a rusty saw.", "He sharpened two saws."]
    corpus = ws.Corpus.from_texts(texts).by("lemma")
    assert (corpus.frequency("see"), corpus.frequency("saw")) == (6, 1)
    assert cells(ws.count(corpus, ws.Dependencies(), ["see"]))["see", "amod:rusty"] == 1


@needs_model
def test_too_many_rows_are_refused_before_parsing(quick, monkeypatch):
    monkeypatch.setattr(parsed_samples, "MOST_SENTENCES", 10)
    with pytest.raises(ws.WslabError, match="wslab annotate"):
        ws.count(quick, ws.Dependencies())


def test_smoothed_rates_by_hand():
    # Word 0 is seen three times, twice as `r`; word 1, with the same tag, never.
    seen = pl.DataFrame({"relation": ["r", "r"], "other": [0, 0]})
    _, rates = smoothed_rates(seen, np.array([0, 0, 0]), np.array([0, 0]))
    np.testing.assert_allclose(rates[:, 0], [(2 + 5 * 3 / 4) / (3 + 5), 3 / 4])


@pytest.mark.parametrize(
    "bad", [{"relations": []}, {"relations": 3}, {"inverses": "no"}, {"sample": "all"}]
)
def test_bad_settings(bad):
    with pytest.raises(ws.WslabError):
        ws.Dependencies(**bad)


def test_another_schemes_relations_are_mapped_or_listed(tmp_path):
    rows = ["Red red JJ 1 2 NMOD", "ants ant NNS 2 3 SBJ", "eat eat VVP 3 0 ROOT"]
    rows += ["figs fig NNS 4 3 OBJ"]
    (tmp_path / "a.vrt").write_text("\n".join(rows).replace(" ", "\t"))
    corpus = ws.load_corpus(tmp_path / "a.vrt").by("lemma")

    def counted(*relations):
        return cells(ws.count(corpus, ws.Dependencies(relations, inverses=False)))

    expected = {("eat", "SBJ:ant"): 1, ("eat", "OBJ:fig"): 1}
    assert counted("nsubj", "obj") == counted("SBJ", "dobj") == expected
    with pytest.raises(ws.WslabError, match=r"no relation amod or det; those .* NMOD, OBJ, SBJ"):
        counted("amod", "det")
    with pytest.warns(WslabWarning, match="no relation amod"):
        assert counted("amod", "obj") == {("eat", "OBJ:fig"): 1}
