"""Count-based word spaces: count, weight, reduce, compare, cluster and score."""

from typing import Any

from wslab.clustering.cluster import cluster
from wslab.clustering.quality import entropy, purity
from wslab.corpus.corpus import Corpus
from wslab.corpus.loading import load_corpus
from wslab.counting.count import count
from wslab.counting.dependencies import Dependencies
from wslab.counting.documents import Documents
from wslab.counting.links import Links
from wslab.counting.paragraphs import Paragraphs
from wslab.counting.patterns import Patterns
from wslab.counting.second_order import SecondOrder
from wslab.counting.window import Window
from wslab.errors import WslabError
from wslab.explain import explain
from wslab.first_order import FirstOrder
from wslab.io.downloads import at_hand
from wslab.io.vectors import load_vectors
from wslab.joined import Joined
from wslab.named_recipes import load_recipe
from wslab.patterns.induction import induce_patterns
from wslab.ranker import Ranker
from wslab.recipe import Recipe
from wslab.reduction import Reduction
from wslab.scoring.catalogue import TaskSource, load_task
from wslab.scoring.friedman import friedman
from wslab.scoring.paired import compare
from wslab.scoring.result import score
from wslab.space import Space
from wslab.sweeps import sweep
from wslab.version import __version__ as __version__
from wslab.word2vec import Word2Vec

__all__ = [
    "Corpus",
    "Dependencies",
    "Documents",
    "FirstOrder",
    "Joined",
    "Links",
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


def explore(
    corpus: Corpus | Space, task: TaskSource = "nouns", recipe: Recipe | None = None
) -> Any:
    """The explorer: a widget that scores and draws a task as its controls move.

    A finished space, such as loaded vectors, gets the controls that need no corpus.
    """
    from wslab.ui.explorer import explore

    return explore(corpus, task, recipe)
