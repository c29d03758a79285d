import json

import pytest
from typer.testing import CliRunner

import wslab as ws
from wslab._base.paths import bundled
from wslab.cli import app
from wslab.io import nltk_data
from wslab.recorded import recorded


@pytest.fixture(scope="module")
def wiki():
    return ws.load_vectors("wikipedia")


def test_it_is_small_and_says_how_it_was_made(wiki):
    assert len(wiki.rows) >= 30_000 and (bundled("data") / "wikipedia.wslab").stat().st_size <= 8e6
    assert wiki.record["corpus"]["name"] == "wiki-82m" and "Links" in wiki.record["recipe"]["code"]
    assert wiki.frequency("the") > 1e6 > wiki.frequency("owl") > 100


@pytest.mark.parametrize("task", ["wordsim353", "simlex999", "nouns"])
def test_it_gives_its_recorded_scores(wiki, task):
    row, result = recorded("wikipedia-scores").set_index("task").loc[task], ws.score(wiki, task)
    assert result.summary[row["measure"]] == pytest.approx(row["value"], abs=1e-4)


@pytest.mark.slow
def test_it_has_no_word_that_is_listed_as_offensive(wiki):
    if not nltk_data.find("wordnet"):
        pytest.skip("needs WordNet")
    from bundle_space import ORDINARY
    from drawing.lexicon import Offensive

    assert set(filter(Offensive().__contains__, wiki.rows)) <= set(ORDINARY)


def test_the_command_lists_its_neighbours_unless_a_folder_has_the_name(wiki, tmp_path, monkeypatch):
    def nearest(*options):
        done = CliRunner().invoke(app, ["neighbours", "wikipedia", "owl", "--json", *options])
        return done.exception or json.loads(done.stdout)[0]["word"]

    assert nearest() == wiki.neighbours("owl")["word"][0]
    assert "finished space" in str(nearest("--window", "5"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wikipedia").mkdir()
    for bird in ("owl", "oxpecker"):
        (tmp_path / "wikipedia" / f"{bird}.txt").write_text(f"an {bird} flies")
    assert nearest() == "oxpecker"
