import numpy as np
import pytest
from scipy import stats

import wslab as ws


@pytest.mark.parametrize("sign", [1, -1])
def test_correlations_with_ties_are_scipys(sign, rated):
    gold, noise = np.random.default_rng(0).integers(6, size=(2, 50))
    model = sign * gold + noise
    assert rated(gold, model).summary == pytest.approx(
        {
            "spearman": stats.spearmanr(gold, model).statistic,
            "pearson": stats.pearsonr(gold, model).statistic,
            "kendall": stats.kendalltau(gold, model).statistic,
            "coverage": 1,
        }
    )


@pytest.mark.parametrize(("missing", "rho", "rule"), [(None, 1, "skip"), ("worst", 0, "least")])
def test_an_unknown_word_is_named_with_its_rule(missing, rho, rule, rated):
    result = rated([1, 2, 3, 4, 5], [0.1, 0.2, 0.3, 0.4, None], missing=missing)
    assert result.summary["spearman"] == pytest.approx(rho)
    assert result.summary["coverage"] == 0.8
    assert result.missing == ["w4"] and rule in result.rule
    assert f"w4 ({result.rule})" in result._repr_html_()


@pytest.mark.parametrize(("metric", "expected"), [("cosine", [0.8, 0]), ("cityblock", [-3, -5])])
def test_similarity_is_the_cosine_or_minus_the_distance(metric, expected, space_of, table):
    space = space_of(a=[4, 0], b=[4, 3], c=[0, 1])
    result = ws.score(space, table("word1 word2 score", "a b 9", "a c 1"), metric=metric)
    assert result.items["similarity"].tolist() == expected


@pytest.mark.filterwarnings("error")
def test_equal_similarities_have_no_correlation(rated):
    assert np.isnan(rated([1, 2, 3], [5, 5, 5]).summary["spearman"])
