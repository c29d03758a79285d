"""Count-based word spaces: count, weight, reduce, compare, cluster and score."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from wslab._base.version import __version__ as __version__

if TYPE_CHECKING:
    from wslab._base.errors import WslabError
    from wslab.analysis.change import shift
    from wslab.analysis.collocations import collocations, keywords
    from wslab.analysis.explain import explain
    from wslab.analysis.stimuli import measure
    from wslab.analysis.sweeps import sweep
    from wslab.clustering.cluster import cluster
    from wslab.clustering.quality import entropy, purity
    from wslab.corpus.corpus import Corpus
    from wslab.corpus.loading import load_corpus
    from wslab.counting.coordination import Coordination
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
    from wslab.scoring.saved import load_result
    from wslab.scoring.score import score
    from wslab.spaces.loading import load_vectors
    from wslab.spaces.reduction import Reduction
    from wslab.spaces.space import Space

# Each name is imported when it is first used, so a program waits only for the libraries it needs.
_HOMES = {
    "Corpus": "corpus.corpus",
    "Coordination": "counting.coordination",
    "Dependencies": "counting.dependencies",
    "Documents": "counting.documents",
    "FirstOrder": "models.first_order",
    "Joined": "models.joined",
    "Links": "counting.links",
    "Model": "models.model",
    "Paragraphs": "counting.paragraphs",
    "Patterns": "counting.patterns.context",
    "Ranker": "models.ranker",
    "Recipe": "models.recipe",
    "Reduction": "spaces.reduction",
    "SecondOrder": "counting.second_order",
    "Space": "spaces.space",
    "Window": "counting.window",
    "Word2Vec": "models.word2vec",
    "WslabError": "_base.errors",
    "at_hand": "io.downloads",
    "cluster": "clustering.cluster",
    "collocations": "analysis.collocations",
    "compare": "scoring.paired",
    "count": "counting.count",
    "entropy": "clustering.quality",
    "explain": "analysis.explain",
    "friedman": "scoring.friedman",
    "induce_patterns": "counting.patterns.induction",
    "keywords": "analysis.collocations",
    "load_corpus": "corpus.loading",
    "load_recipe": "models.named",
    "load_result": "scoring.saved",
    "load_task": "scoring.datasets.catalogue",
    "load_vectors": "spaces.loading",
    "measure": "analysis.stimuli",
    "purity": "clustering.quality",
    "score": "scoring.score",
    "shift": "analysis.change",
    "sweep": "analysis.sweeps",
}
__all__ = [
    "Coordination",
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
    "collocations",
    "compare",
    "count",
    "entropy",
    "explain",
    "explore",
    "friedman",
    "induce_patterns",
    "keywords",
    "load_corpus",
    "load_recipe",
    "load_result",
    "load_task",
    "load_vectors",
    "measure",
    "purity",
    "score",
    "shift",
    "sweep",
]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        globals()[name] = getattr(import_module(f"wslab.{_HOMES[name]}"), name)
        return globals()[name]
    if name.isidentifier() and not name.startswith("__") and find_spec(f"wslab.{name}"):
        return import_module(f"wslab.{name}")
    raise AttributeError(f"module 'wslab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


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
