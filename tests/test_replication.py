import json

import numpy as np
import pytest

import wslab as ws
from wslab import replication
from wslab.replication import CLAIMS_TYPE, FAILS, HOLDS, UNDECIDED, Claim, Estimate, claims_table


@pytest.mark.parametrize(
    ("numbers", "bounds", "verdict"),
    [
        ((2, 1, 3), {}, HOLDS),
        ((-2, -3, -1), {}, FAILS),
        ((1, -1, 3), {}, UNDECIDED),
        ((-1, -2, 0), {}, UNDECIDED),
        ((0, 0, 0), {}, UNDECIDED),
        ((0, 0, 0), {"below": 0}, UNDECIDED),
        ((1, -3, -1), {}, UNDECIDED),
        ((-2, -3, -1), {"below": 0}, HOLDS),
        ((2, 1, 3), {"above": 0, "below": 4}, HOLDS),
        ((2, 1, 5), {"above": 0, "below": 4}, UNDECIDED),
        ((6, 5, 7), {"above": 0, "below": 4}, FAILS),
        ((1, np.nan, np.nan), {}, UNDECIDED),
    ],
)
def test_verdicts(numbers, bounds, verdict):
    assert Claim("It is so", Estimate(*numbers, "bootstrap"), **bounds).verdict == verdict


def test_an_exact_value_on_the_bound_is_outside_the_range():
    assert [Claim("Some", Estimate.exact(x)).verdict for x in (0, 1)] == [FAILS, HOLDS]


def test_the_table(sample):
    result = ws.Recipe().score(sample, "synonyms")
    claims = [Claim("<i>Perfect", result, 0.85, above=0.99), Claim("Two", Estimate.exact(2))]
    shown = claims_table(sample, claims)._repr_mimebundle_()
    assert "&lt;i&gt;Perfect" in shown["text/html"]
    first, second = json.loads(json.dumps(shown[CLAIMS_TYPE]))["claims"]
    assert (first["paper"], first["needs"], first["verdict"]) == ("0.85", "> 0.99", FAILS)
    assert "Wilson" in first["method"] and (second["ours"], second["verdict"]) == ("2", HOLDS)


def test_a_bare_number_is_not_an_estimate(sample):
    with pytest.raises(ws.WslabError, match="no interval"):
        claims_table(sample, [Claim("It is so", 0.5)])


def test_published_figures(tmp_path, monkeypatch):
    monkeypatch.setattr(replication, "bundled", lambda name: tmp_path)
    (tmp_path / "published").mkdir()
    (tmp_path / "published" / "one.csv").write_text(
        "table,corpus,system,task,ways,window,setting,measure,value\n"
        "1,BNC,HAL,nouns,6,,,purity,0.5\n1,BNC,HAL,nouns,3,,,purity,0.75\n"
    )
    assert replication.published("one", ways=3, table="1")["value"].tolist() == [0.75]
    assert replication.published(ways=[3, 6])["paper"].tolist() == ["one", "one"]
    with pytest.raises(ws.WslabError, match="No published figure"):
        replication.published(task="verbs")
