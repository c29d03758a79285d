from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import pdist, squareform

import wslab as ws
from wslab import ui
from wslab._base.errors import WslabError
from wslab.ui.plots.look import png, styles
from wslab.ui.plots.words import layout, tree

NOUNS = ws.load_task("nouns").table
CLASSES = NOUNS.set_index("word")["class"]
GROUPS = pd.factorize(CLASSES)[0]


def noun_distances(seed, noise=0.5):
    centres = np.random.default_rng(0).normal(size=(6, 8))
    vectors = centres[GROUPS] + noise * np.random.default_rng(seed).normal(size=(44, 8))
    return pd.DataFrame(squareform(pdist(vectors)), CLASSES.index, CLASSES.index)


@pytest.mark.parametrize("noise", [0, 0.2, 2])
def test_every_word_is_labelled_and_no_labels_overlap(noise):
    fig = ui.plot_map(noun_distances(1, noise), classes=CLASSES, clusters=CLASSES)
    png(fig)
    texts = [text for text in fig.axes[0].texts if text.get_visible()]
    assert sorted(text.get_text() for text in texts) == sorted(CLASSES.index)
    boxes = [text.get_window_extent() for text in texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_the_map_keeps_its_orientation_when_the_distances_change_a_little():
    first, *others = (layout(noun_distances(seed, 0.2).to_numpy(), GROUPS) for seed in range(6))
    for other in others:
        assert np.corrcoef(first[:, 0], other[:, 0])[0, 1] > 0.8
        assert np.corrcoef(first[:, 1], other[:, 1])[0, 1] > 0.8


def test_the_map_keeps_classes_together():
    apart = squareform(pdist(layout(noun_distances(0, 0.2).to_numpy(), GROUPS)))
    np.fill_diagonal(apart, np.inf)
    assert (GROUPS[apart.argmin(axis=1)] == GROUPS).mean() > 0.9


def test_without_clusters_the_tree_is_average_linkage():
    distances = noun_distances(2).to_numpy()
    assert np.allclose(tree(distances, np.full(44, -1)), linkage(squareform(distances), "average"))


def test_each_cluster_is_one_run_of_leaves_even_against_the_distances():
    clusters = np.random.default_rng(0).integers(5, size=44)
    leaves = clusters[leaves_list(tree(noun_distances(2).to_numpy(), clusters))]
    assert np.count_nonzero(np.diff(leaves)) == 4


def test_the_box_round_a_cluster_reaches_its_root():
    places = pd.Series({"a": 0, "b": 1, "c": 10, "d": 13, "e": 30})
    distances = pd.DataFrame(squareform(pdist(places.to_frame())), places.index, places.index)
    ax = ui.plot_tree(distances, clusters=dict(zip("abcde", "xxyyz", strict=True))).axes[0]
    tops = np.array([box.get_y() + box.get_height() for box in ax.patches])
    assert tops - tops[2] == pytest.approx([1, 3, 0])


def test_the_deepest_tree_can_be_drawn():
    places = np.exp(np.arange(600) / 1.2)[:, None] * 1e-100
    names = [f"w{i}" for i in range(600)]
    ax = ui.plot_tree(pd.DataFrame(squareform(pdist(places)), names, names)).axes[0]
    assert len(ax.texts) == 600


def test_a_class_has_one_colour_in_map_and_tree_whatever_else_is_shown():
    few = ["car", "owl", "truck"]
    figures = (
        ui.plot_map(noun_distances(0), classes=CLASSES),
        ui.plot_tree(noun_distances(0).loc[few, few], classes=CLASSES[few]),
    )
    whole, part = ({t.get_text(): t.get_color() for t in fig.axes[0].texts} for fig in figures)
    assert part == {word: whole[word] for word in few}
    assert part["car"] == part["truck"] != part["owl"]


def test_many_classes_all_look_different():
    assert len(set(styles(["bird", "communication", *range(100)]).values())) == 102


@pytest.mark.parametrize("plot", [ui.plot_map, ui.plot_tree])
@pytest.mark.parametrize("distances", [[[0, 1], [1, 0]], np.zeros((2, 2))])
def test_two_words_that_look_like_mathematics_are_drawn_as_text(plot, distances):
    words = [r"$\oops{$", "_b"]
    frame = pd.DataFrame(distances, words, words)
    fig = plot(frame, classes=dict(zip(words, words, strict=True)), title=words[0])
    assert png(fig).startswith(b"\x89PNG")
    assert len(fig.axes[0].get_legend().get_texts()) == 2


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (pd.DataFrame([[0.0]]), "not 1"),
        (pd.DataFrame([[0, 1]]), "square"),
        (pd.DataFrame([[0, np.nan], [np.nan, 0]]), "missing"),
        ("nouns", "clustering task"),
    ],
)
def test_what_cannot_be_mapped_gets_a_sentence(source, message):
    with pytest.raises(WslabError, match=message):
        ui.plot_map(source)
