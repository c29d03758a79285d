"""Plots and widgets: ``from wslab import ui``.

Every plot returns a figure that shows itself in a notebook. All but `plot_standings` take ``ax=``
to draw into one panel of a larger `figure`. `panel` puts controls on any function that returns
plots and tables.
"""

from wslab.ui.checks import check
from wslab.ui.plots.charts import one_legend, plot_bars, plot_curves, plot_heatmap
from wslab.ui.plots.features import plot_features
from wslab.ui.plots.look import figure
from wslab.ui.plots.published import plot_published
from wslab.ui.plots.results import plot_confusion, plot_result
from wslab.ui.plots.standings import plot_standings
from wslab.ui.plots.words import plot_map, plot_tree, plot_words
from wslab.ui.widgets.marking import mark
from wslab.ui.widgets.panels import panel
from wslab.ui.widgets.patterns import pattern_box
from wslab.ui.widgets.side_by_side import side_by_side
from wslab.ui.widgets.typed import typed_task, typed_word

__all__ = [
    "check",
    "figure",
    "mark",
    "one_legend",
    "panel",
    "pattern_box",
    "plot_bars",
    "plot_confusion",
    "plot_curves",
    "plot_features",
    "plot_heatmap",
    "plot_map",
    "plot_published",
    "plot_result",
    "plot_standings",
    "plot_tree",
    "plot_words",
    "side_by_side",
    "typed_task",
    "typed_word",
]
