import pandas as pd
import pytest

import wslab as ws
from wslab import ui

WORDS = ["owl", "cup", "hen", "pot", "pan"]
SPACE = ws.Space.from_frame(
    pd.DataFrame([[2, 0], [0, 1], [4, 3], [0, 2], [1, 0]], WORDS, ["$bird$", "vessel"])
)


def test_the_map_draws_the_table_and_marks_the_misplaced_word():
    task = pd.DataFrame({"word": WORDS, "class": ["bird", "tool", "bird", "tool", "tool"]})
    result = ws.score(SPACE, task)
    figure = ui.plot_features(result)
    ax = figure.axes[0]
    table = result.clusters.diagnose().table()
    assert ax.collections[0].get_array().filled(0) == pytest.approx(table.to_numpy())
    assert [x.get_text() for x in ax.get_xticklabels() if x.get_fontweight() == "bold"] == ["pan"]
    assert ax.get_yticklabels()[0].get_text() == r"\$bird\$"
    assert figure._repr_png_()[0].startswith(b"\x89PNG")


def test_clusters_need_no_classes_but_a_space_is_refused():
    assert len(ui.plot_features(ws.cluster(SPACE, 2)).axes[0].lines) == 1
    with pytest.raises(ws.WslabError, match="needs clusters"):
        ui.plot_features(SPACE)
