"""Count-based word spaces: count, weight, reduce, compare, cluster and score."""

from typing import Any

from wslab._base.errors import WslabError
from wslab._base.version import __version__ as __version__
from wslab.analysis.explain import explain
from wslab.analysis.sweeps import sweep
from wslab.clustering.cluster import cluster
from wslab.clustering.quality import entropy, purity
from wslab.corpus.corpus import Corpus
from wslab.corpus.loading import load_corpus
from wslab.counting.count import count
from wslab.counting.dependencies import Dependencies
from wslab.counting.documents import Documents
from wslab.counting.links import Links
from wslab.counting.paragraphs import Paragraphs
from wslab.counting.patterns.context import Patterns
from wslab.counting.patterns.induction import induce_patterns
from wslab.counting.second_order import SecondOrder
from wslab.counting.window import Window
from wslab.io.downloads import at_hand
from wslab.models.first_order import FirstOrder
from wslab.models.joined import Joined
from wslab.models.model import Model
from wslab.models.named import load_recipe
from wslab.models.ranker import Ranker
from wslab.models.recipe import Recipe
from wslab.models.word2vec import Word2Vec
from wslab.scoring.datasets.catalogue import TaskSource, load_task
from wslab.scoring.friedman import friedman
from wslab.scoring.paired import compare
from wslab.scoring.score import score
from wslab.spaces.loading import load_vectors
from wslab.spaces.reduction import Reduction
from wslab.spaces.space import Space

__all__ = [
    "Corpus",
    "Dependencies",
    "Documents",
    "FirstOrder",
    "Joined",
    "Links",
    "Model",
    "Paragraphs",
    "Patterns",
    "Ranker",
    "Recipe",
    "Reduction",
    "SecondOrder",
    "Space",
    "Window",
    "Word2Vec",
    "WslabError",
    "at_hand",
    "cluster",
    "compare",
    "count",
    "entropy",
    "explain",
    "explore",
    "friedman",
    "induce_patterns",
    "load_corpus",
    "load_recipe",
    "load_task",
    "load_vectors",
    "purity",
    "score",
    "sweep",
]


def explore(corpus: Corpus | Space, task: TaskSource = "nouns", recipe: Model | None = None) -> Any:
    """The explorer: a widget that scores and draws a task as its controls move.

    Parameters
    ----------
    corpus
        The corpus to count in. A finished space, such as loaded vectors, gets the controls
        that need no corpus.
    task
        The task to start with: anything that `load_task` takes.
    recipe
        The model to start with. Its settings that have no control stay as they are.

    Returns
    -------
    Widget
        It shows itself as the last value of a cell. For a corpus, its `result` is the result
        on show, and `python()` the program that gives it.

    Examples
    --------
    >>> import wslab as ws
    >>> toy = ws.Corpus.from_texts(["an owl flies", "a bat flies", "my cup broke"])
    >>> ws.explore(toy, {"animal": ["owl", "bat"], "thing": ["cup"]}).result.summary["purity"]
    1.0
    """
    from wslab.ui.widgets.explorer import explore

    return explore(corpus, task, recipe)
