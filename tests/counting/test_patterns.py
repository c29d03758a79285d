import numpy as np
import pytest

import wslab as ws
from wslab.corpus.annotation import annotation, usual
from wslab.corpus.annotation.parses import Parses
from wslab.counting.context import Cuts
from wslab.methods.contexts import parsed_samples
from wslab.methods.contexts.patterns import search
from wslab.methods.contexts.patterns.matcher import match

TEXTS = [
    "We saw owls, ducks and other birds.",
    "The owl is a nocturnal bird.",
    "They keep animals such as cows, pigs and wild ducks.",
    "A knife is used to cut.",
    "They sell knives and other tools.",
    "The old owl's nest is high. It's a small owl.",
    "An old duck slept. The owl doesn't sleep.",
    "We fed 3.5 ducks and other animals.",
    *(f"On day {n} we heard owls and other creatures." for n in range(12)),
]
WORDS = ["owl", "duck", "knife", "bird", "animal"]
ADJECTIVES = 'feature:[tag="ADJ"] target:NOUN'


@pytest.fixture(scope="module")
def full():
    return ws.Corpus.from_texts(TEXTS)


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(usual, "BACKGROUND", 4)
    corpus = ws.Corpus.from_texts(TEXTS)
    assert not corpus.by("lemma").annotation.full
    return corpus


def cells(space):
    stacked = space.to_frame().stack()
    return stacked[stacked > 0].to_dict()


def test_counts_and_marginals_are_those_worked_by_hand(full):
    space = ws.count(full, ws.Patterns(), ["owl", "knife", "unicorn", "nest"])
    assert cells(space) == {
        ("owl", "formal:bird"): 2,
        ("owl", "formal:creature"): 12,
        ("knife", "formal:tool"): 1,
        ("knife", "telic:cut"): 1,
    }
    assert space.marginals.rows.tolist() == [14, 2, 0, 0]
    assert space.marginals.columns[space.columns.get_loc("formal:bird")] == 3  # one is the duck's
    assert space.marginals.total == 21
    assert "nest" not in space


@pytest.mark.parametrize("unit", ["lemma", "lemma/tag"])
def test_every_unit_gives_the_same_counts(full, unit):
    words, others = (ws.count(full, ws.Patterns(), WORDS, unit=u) for u in ("word", unit))
    assert (words.matrix != others.matrix).nnz == 0


def test_an_inverse_swaps_the_slots(full):
    expected = {("bird", "formal⁻¹:owl"): 2, ("bird", "formal⁻¹:duck"): 1}
    assert cells(ws.count(full, ws.Patterns(relations="formal^-1"), ["bird"])) == expected
    assert cells(ws.count(full, ws.Patterns(inverses=True), ["bird"])) == expected


def test_the_index_loses_no_match_that_a_scan_of_every_sentence_finds(full):
    tokens = full.annotation.parses.of(np.arange(full.store.sentence_count))
    parts = ['"and"', '"other"?', "[]", "[]{0,3}", "[]*", '[lemma="be"]', '("such" "as" | "is")']
    parts += ['"\'s"', '","', '[lemma="not"]', '"does"', '(?! "and")', '"fed"', '[lemma="owl"]']
    random, seen = np.random.default_rng(0), 0
    for _ in range(80):
        items = [*random.choice(parts, 2), "target:[]", "feature:[]"]
        pattern = " ".join(random.permutation(items))
        scanned = match(pattern, tokens).select("target", "feature", "sentence").rows()
        found = ws.Patterns(pattern).matches(full, WORDS, lines=False)
        expected = sorted(row for row in scanned if row[0] in WORDS)
        assert sorted(found[["target", "feature", "sentence"]].itertuples(False)) == expected, (
            pattern
        )
        seen += bool(expected)
    assert seen > 10


def test_the_quick_path_parses_only_candidates_and_agrees_with_the_full(quick, full, monkeypatch):
    asked, of = set(), Parses.of
    with monkeypatch.context() as patch:
        patch.setattr(Parses, "of", lambda self, s: asked.update(s.tolist()) or of(self, s))
        ws.Patterns(relations="telic").matches(quick, WORDS)
    assert asked == {3}
    assert ws.Patterns().matches(quick, WORDS).equals(ws.Patterns().matches(full, WORDS))
    space = ws.count(quick, ws.Patterns(), WORDS)
    assert space.marginals.columns.min() > 0
    assert space.marginals.columns.sum() == pytest.approx(space.marginals.total)
    assert space.record["corpus"]["annotation"].endswith("searched in the whole corpus")


def test_a_row_owes_nothing_to_the_other_rows(quick):
    recipe = ws.Recipe(context=ws.Patterns(cap=3))
    alone, among = (recipe.build(quick, words).to_frame().loc["owl"] for words in (["owl"], WORDS))
    assert alone.any() and alone.equals(among)


def test_the_cap_keeps_the_same_sentences_by_either_route(full, monkeypatch):
    def kept(cap, words):
        found = ws.Patterns(cap=cap).matches(full, words, lines=False)
        return set(found.query("target == 'owl' and pattern == 'x and other'")["sentence"])

    few, more = kept(2, ["owl"]), kept(5, ["owl"])
    assert (len(few), len(more)) == (2, 5) and few < more
    monkeypatch.setattr(search, "MANY_TARGETS", 0)
    assert kept(5, WORDS) == more


def test_a_pattern_with_no_word_takes_the_sample_and_says_so(quick, monkeypatch):
    monkeypatch.setattr(annotation, "SENTENCES_PER_WORD", 3)
    found = ws.Patterns("feature:[] target:NOUN").matches(quick, ["owl"])
    assert 0 < found["sentence"].nunique() <= 3
    assert found.attrs["annotation"].endswith("searched in up to 3 sentences for each word")


def test_a_resample_reweighs_its_originals_matches(full):
    resample, context = full.resampled(1), ws.Patterns(cap=5)
    times = resample.view.selection.times_at(context.matches(full, ["owl"])["sentence"].to_numpy())
    space = ws.count(resample, context, ["owl"])
    assert space.matrix.sum() == times.sum() > 0
    assert space.columns.equals(ws.count(full, context, ["owl"]).columns)


def test_a_cell_leads_back_to_its_lines(full):
    view = full.view
    lines = ws.Patterns().lines(full, view.require("owl"), "formal:bird", Cuts(9, 1, ()), 9)
    assert lines[["left", "word", "right"]].to_numpy().tolist() == [
        ["The", "owl", "is a nocturnal bird."],
        ["We saw", "owls", ", ducks and other birds."],
    ]


def test_with_no_targets_any_word_may_be_one(full):
    found = ws.Patterns(ADJECTIVES).matches(full).query("feature == 'old'")
    assert found["target"].tolist() == ["owl", "duck"]


def test_too_large_a_search_is_refused(quick, monkeypatch):
    monkeypatch.setattr(parsed_samples, "MOST_SENTENCES", 5)
    with pytest.raises(ws.WslabError, match="wslab annotate"):
        ws.count(quick, ws.Patterns())


def test_it_prints_as_the_python_that_rebuilds_it():
    for context in (ws.Patterns(cap=5), ws.Patterns({"adj": ADJECTIVES}, relations="adj^-1")):
        assert eval(repr(context)) == context


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"source": "katrenco"}, "did you mean 'katrenko'"),
        ({"source": 3}, "holds no patterns"),
        ({"relations": "formel"}, "did you mean 'formal'"),
        ({"relations": []}, "No relation"),
        ({"cap": 0}, "The cap"),
    ],
)
def test_bad_settings_are_refused(settings, words):
    with pytest.raises(ws.WslabError, match=words):
        ws.Patterns(**settings)


def test_a_plural_that_passes_for_a_lemma_keeps_its_matches(full):
    found = search.search(full, ws.Patterns().rules, ("knife", "knives"), None, False)
    tools = found.filter(feature="tool")
    assert sorted(tools["target"]) == ["knife", "knives"]


def test_a_sampled_search_keeps_to_each_word_s_sample(quick, monkeypatch):
    monkeypatch.setattr(annotation, "SENTENCES_PER_WORD", 5)
    drawn = parsed_samples.sentences_of(quick, "owl")
    space = ws.count(quick, ws.Patterns(sampled=True), ["owl"])
    assert 0 < cells(space)["owl", "formal:creature"] == (drawn >= 10).sum() <= 5
    assert cells(ws.count(quick, ws.Patterns(), ["owl"]))["owl", "formal:creature"] == 12


def test_a_sweep_varies_the_relations(full):
    task = {"bird": ["owl", "duck"], "tool": ["knife", "nest"]}
    recipe = ws.Recipe(context=ws.Patterns(), weighting="frequency")
    table = ws.sweep(full, task, recipe, relations=[["formal"], ["telic"]])
    assert table["coverage"][0] == table["purity"][0] == 0.75  # the nest has no feature
    assert table["problem"][1]  # one word cannot make two clusters
