import re

import numpy as np
import pytest

import wslab as ws
from wslab import replication
from wslab.replication import Claim, Estimate, Evidence, Trials, claims_table, verdicts
from wslab.replication.claim import FAILS, HOLDS, NO_DIFFERENCE, UNDECIDED, UNTESTABLE
from wslab.replication.table import stated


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
        ((0, -1, 1), {"margin": 2}, NO_DIFFERENCE),
        ((1, 0.5, 1.5), {"margin": 2}, NO_DIFFERENCE),
        ((1, -1, 2), {"margin": 2}, UNDECIDED),
        ((2, 1, 3), {"margin": 2}, HOLDS),
    ],
)
def test_verdicts(numbers, bounds, verdict):
    assert Claim("It is so", Estimate(*numbers, "bootstrap"), **bounds).verdict == verdict


def test_an_exact_value_on_the_bound_is_outside_the_range():
    assert [Claim("Some", Estimate.exact(x)).verdict for x in (0, 1)] == [FAILS, HOLDS]


CLEAR, VAGUE = Estimate(2, 1, 3, "t"), Estimate(1, -1, 3, "t")


@pytest.mark.parametrize(
    ("evidence", "problem"),
    [
        (Evidence(CLEAR, [VAGUE, CLEAR], coverage=0.75, control=VAGUE), ""),
        (Evidence(CLEAR, coverage=0.749), "only 74% of the items are covered"),
        (Evidence(CLEAR, [VAGUE]), "no model scores clearly above chance"),
        (Evidence(CLEAR, control=CLEAR), "its control passes too, with 2 [1, 3]"),
        (Evidence(Estimate(2, 1, 3, "spread over seeds")), "there is a spread, but no interval"),
    ],
)
def test_a_verdict_needs_a_test_that_could_have_failed(evidence, problem):
    claim = Claim("It is so", evidence)
    assert (claim.problem, claim.verdict) == (problem, UNTESTABLE if problem else HOLDS)


def test_a_spread_decides_nothing():
    assert Claim("It is so", Estimate.bootstrap(np.mean, [1, 2, 3])).verdict == UNDECIDED


def test_trials_give_the_list_first_and_the_estimate_from_the_pool(english):
    a, b = ws.Recipe(method="agglo"), ws.Recipe(weighting="frequency", method="agglo")
    found = Trials(english).difference(a, b, "verbs")
    listed, pooled = (
        a.score(english, task).summary["purity"] - b.score(english, task).summary["purity"]
        for task in ("verbs", "verb-pool")
    )
    assert (found.listed, found.estimate.value) == pytest.approx((listed, pooled))
    assert "classes" in found.estimate.method and found.problem == ""


NUMBER = r"−?\d+(?:\.\d+)?"
# Figures of another quantity than the one that is bounded: counts of cases, p-values and ratios.
NOT_COMPARABLE = r"no figure|\d of \d( move)?|p [<≈] .+|\w+ is .+ times \w+|(in|on) (all|most) .+"


def printed_values(text):
    """The values of the bounded quantity that a claim's `printed` text gives."""
    numbers = [float(x.replace("−", "-")) for x in re.findall(NUMBER, text)]
    if re.fullmatch(rf"{NUMBER} (−|against) {NUMBER}(\D.*)?", text):
        return [numbers[0] - other for other in numbers[1:]]
    if re.fullmatch(r"\d+/\d+", text):
        return [numbers[0] / numbers[1]]
    assert re.fullmatch(rf"{NUMBER}((,| to) {NUMBER})*", text), f"cannot read {text!r}"
    return numbers


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("−0.07", [-0.07]),
        ("0.25 − 0.75 (of the)", [-0.5]),
        ("1 against 0.25 and 0.5", [0.75, 0.5]),
        ("33/44", [0.75]),
        ("3.11 to 6.30", [3.11, 6.3]),
    ],
)
def test_printed_figures_are_read(text, values):
    assert printed_values(text) == values


@pytest.mark.parametrize(
    "row",
    [row for row in stated().itertuples() if not re.fullmatch(NOT_COMPARABLE, row.printed)],
    ids=lambda row: f"{row.paper}/{row.id}",
)
def test_a_printed_figure_passes_its_own_bound(row):
    for value in printed_values(row.printed):
        claim = Claim(row.claim, Estimate.exact(value), above=row.above, below=row.below)
        assert claim.verdict == HOLDS, claim.row()


def test_a_claim_of_our_own_has_no_printed_figure():
    assert set(stated().query("source == ''")["printed"]) == {"no figure"}


def test_no_stated_claim_can_be_left_out(sample):
    names = stated().query("paper == 'senses'")["id"]
    evidence = dict.fromkeys(names, CLEAR) | {"hard": "<no> lines"}
    shown = verdicts(sample, "senses", evidence)
    assert list(shown.table["verdict"][:2]) == [HOLDS, UNTESTABLE]
    assert "&lt;no&gt; lines" in shown._repr_html_()
    del evidence["line"]
    with pytest.raises(ws.WslabError, match="'line' has no evidence"):
        verdicts(sample, "senses", evidence)


def test_evidence_is_not_sought_without_what_it_needs(sample):
    evidence = dict.fromkeys(stated().query("paper == 'katrenko'")["id"], pytest.fail)
    found = verdicts(sample, "katrenko", evidence | dict.fromkeys(["animacy", "z-scores"], "none"))
    assert set(found.table["problem"]) == {"its patterns need 50 million words", "none"}


def test_the_table(sample):
    result = ws.Recipe().score(sample, "synonyms")
    claims = [Claim("<i>Perfect", result, 0.85, above=0.99), Claim("Two", Estimate.exact(2))]
    shown = claims_table(sample, claims)
    assert "&lt;i&gt;Perfect" in shown._repr_html_()
    first, second = shown.table.to_dict("records")
    assert (first["paper"], first["needs"], first["verdict"]) == ("0.85", "> 0.99", FAILS)
    assert "Wilson" in first["method"] and (second["ours"], second["verdict"]) == ("2", HOLDS)


def test_a_bare_number_is_not_an_estimate(sample):
    with pytest.raises(ws.WslabError, match="no interval"):
        claims_table(sample, [Claim("It is so", 0.5)])


def test_published_figures(tmp_path, monkeypatch):
    monkeypatch.setattr(replication.table, "bundled", lambda name: tmp_path)
    (tmp_path / "published").mkdir()
    (tmp_path / "published" / "one.csv").write_text(
        "table,corpus,system,task,ways,window,setting,measure,value\n"
        "1,BNC,HAL,nouns,6,,,purity,0.5\n1,BNC,HAL,nouns,3,,,purity,0.75\n"
    )
    assert replication.published("one", ways=3, table="1")["value"].tolist() == [0.75]
    assert replication.published(ways=[3, 6])["paper"].tolist() == ["one", "one"]
    with pytest.raises(ws.WslabError, match="No published figure"):
        replication.published(task="verbs")
