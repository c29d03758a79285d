"""Named recipes score on `english` as pinned. scripts/named_scores.py checks the slow ones too."""

import pytest

from scripts.named_scores import changed, scores

QUICK = ["default", "bullinaria-levy", "bullinaria-separate", "hal", "hal-optimised"]


@pytest.mark.parametrize("name", [*QUICK, "versley-window"])
def test_a_recipe_scores_as_pinned(english, name):
    assert changed(scores(english, name)).to_dict("records") == []
