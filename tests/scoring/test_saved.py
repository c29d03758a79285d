import json
from pathlib import Path

import pandas as pd
import pytest

import wslab as ws
from wslab import ui

TASKS = "nouns synonyms distance wordsim353 semantic-categories properties noun-pool "
TASKS += "association-discrimination association-correlation association-prediction"


@pytest.mark.slow
@pytest.mark.parametrize("task", TASKS.split())
def test_a_result_comes_back_whole(sample, tmp_path, task):
    result = ws.Recipe(dims=500).score(sample, task)
    result.save(tmp_path / "a.json")
    loaded = ws.load_result(tmp_path / "a.json")
    loaded.save(tmp_path / "b.json")
    assert (tmp_path / "a.json").read_text() == (tmp_path / "b.json").read_text()
    assert (loaded.task.kind, loaded.missing) == (result.task.kind, result.missing)
    assert loaded.facts() | {"note": ""} == result.facts() | {"note": ""}
    pd.testing.assert_series_equal(loaded.chance(), result.chance())
    assert ui.plot_result(loaded).axes
    if "items" in result.varies_over:
        pd.testing.assert_frame_equal(loaded.interval(n=50), result.interval(n=50), atol=1e-6)
        assert ws.compare(loaded, result, n=50).value == pytest.approx(0, abs=1e-6)
    else:
        with pytest.raises(ws.WslabError, match="no model"):
            ws.compare(loaded, result)


def test_a_released_result_opens():
    path = Path(__file__).parents[1] / "released" / "formats" / "89165d7" / "result.json"
    saved, loaded = json.loads(path.read_bytes()), ws.load_result(path)
    assert loaded.summary == saved["summary"] and len(loaded.items) == len(saved["items"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not a whole"),
        ("[]", "not a whole"),
        ('{"format": 1}', "not a whole"),
        ('{"format": 2}', "newer"),
        (None, "cannot be read"),
    ],
)
def test_what_is_no_result_is_refused(tmp_path, text, cause):
    if text:
        (tmp_path / "r.json").write_text(text)
    with pytest.raises(ws.WslabError, match=cause):
        ws.load_result(tmp_path / "r.json")
