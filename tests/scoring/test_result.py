import json

import pandas as pd
import pytest

import wslab as ws
from wslab.io import nltk_data
from wslab.io.downloads import sets
from wslab.scoring.datasets.catalogue import TASKS


@pytest.mark.parametrize(
    "name", [n for n in TASKS if n.removesuffix("-dev") not in sets() or n == "verbnet-dev"]
)
def test_each_named_task_is_scored_and_saved(name, sample, tmp_path):
    if name == "verbnet-dev" and not all(map(nltk_data.find, ["wordnet", "verbnet3"])):
        pytest.skip("needs WordNet and VerbNet")
    result = ws.Recipe(dims=300).score(sample, name)
    result.save(tmp_path / "result.json")
    text = (tmp_path / "result.json").read_text("utf-8")
    saved = json.loads(text, parse_constant=pytest.fail)
    assert saved["format"] == 1 and saved["summary"] == result.summary
    table = result.task.table
    tested = table.query("part == 'test'") if "part" in table else table
    assert len(saved["items"]) == len(result.task.words if name == "properties" else tested)
    assert saved["missing"] == [row["word"] for row in saved["words"] if row["missing"]]


def test_words_have_their_frequencies_and_rare_ones_are_flagged():
    corpus = ws.Corpus.from_texts(["owl flies"] * 20 + ["pen writes"] * 19)
    result = ws.Recipe().score(corpus, {"a": ["Owl", "<i>"], "b": ["pen"]})
    assert result.words.values.tolist() == [
        ["Owl", 20, False, False],
        ["<i>", 0, False, True],
        ["pen", 19, True, False],
    ]
    assert "pen (19)" in result._repr_html_() and "<i>" not in result._repr_html_()


def test_scoring_leaves_the_space_unchanged_even_if_it_fails(space_of):
    space = space_of(Turkey=[1.0, 0], turkey=[0, 1.0], hen=[0.1, 1])
    before, task = space.to_frame(), {"land": ["Turkey"], "bird": ["turkey", "hen"]}

    def failing(a, b):
        a[:] = b[:] = 0
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        ws.score(space, task, metric=failing)
    assert ws.score(space, task).summary["purity"] == 1
    pd.testing.assert_frame_equal(space.to_frame(), before)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": ws.Recipe()}, r"recipe\.score"),
        ({"metric": "cosin"}, "did you mean 'cosine'"),
        ({"missing": "drop"}, "skip, worst"),
        ({"ways": 2}, "leave out ways"),
        ({"task": "nouns"}, "None of these words is in the space"),
    ],
)
def test_bad_input(options, message, space_of):
    with pytest.raises(ws.WslabError, match=message):
        ws.score(**{"model": space_of(a=[1]), "task": "synonyms"} | options)
