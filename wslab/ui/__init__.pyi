"""The public names. Each is imported when it is first used."""

from .checks import check as check
from .exercises import check_answer as check_answer
from .plots.charts import one_legend as one_legend
from .plots.charts import plot_bars as plot_bars
from .plots.charts import plot_curves as plot_curves
from .plots.charts import plot_heatmap as plot_heatmap
from .plots.look import figure as figure
from .plots.published import plot_published as plot_published
from .plots.published import plot_standings as plot_standings
from .plots.results import plot_confusion as plot_confusion
from .plots.results import plot_features as plot_features
from .plots.results import plot_result as plot_result
from .plots.words import plot_map as plot_map
from .plots.words import plot_tree as plot_tree
from .plots.words import plot_words as plot_words
from .widgets.concordances import pattern_box as pattern_box
from .widgets.concordances import side_by_side as side_by_side
from .widgets.marking import mark as mark
from .widgets.panels import panel as panel
from .widgets.typed import typed_task as typed_task
from .widgets.typed import typed_word as typed_word
