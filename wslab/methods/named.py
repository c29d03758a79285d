"""Recipes by name."""

from wslab._base.errors import look_up
from wslab.counting.window import Window
from wslab.methods.contexts.coordination import Coordination
from wslab.methods.contexts.dependencies import Dependencies
from wslab.methods.contexts.documents import Documents
from wslab.methods.contexts.links import Links
from wslab.methods.contexts.paragraphs import Paragraphs
from wslab.methods.contexts.patterns.context import Patterns
from wslab.methods.contexts.second_order import SecondOrder
from wslab.methods.models.first_order import FirstOrder
from wslab.methods.models.joined import Joined
from wslab.methods.models.ranker import Ranker
from wslab.methods.models.word2vec import Word2Vec
from wslab.model import Model
from wslab.recipe import Recipe
from wslab.spaces.reduction import Reduction

_PEIRSMAN = Recipe(unit="lemma/tag", dims=5_000, stop_words="english", weighting="pmi")
# The paper's windows and sizes, but PPMI and a power that were chosen on the training pairs. Its
# own weighting, which notebook 06 builds, needs document frequencies, and marginals have none.
_WANDMACHER = Recipe(
    context=Window(75),
    dims=3_000,
    min_count=24,
    stop_words="english",
    reduction=Reduction("svd", 300, power=0.5),
)
_BAG_OF_WORDS = Recipe(context=Paragraphs(), unit="lemma", dims=2_000, weighting="pmi")
_SYNTAX = _BAG_OF_WORDS.vary(context=Dependencies(), dims=100_000)
_KATRENKO = Recipe(context=Patterns("katrenko", relations="formal", cap=50), weighting="frequency")
_VERSLEY = Recipe(context=Window(1), dims=64_000, stop_words=500, method="rb")


def _versley(task: str, *relations: str) -> Joined:
    # Only the rare relations are worth a search of the whole corpus, and that needs a cap.
    caps = {name: None if name in ("nv", "jjn⁻¹") else 30 for name in relations}
    contexts = (Patterns(f"versley-{task}", relations=[name], cap=caps[name]) for name in caps)
    return Joined(*(Recipe(context=context, unit="lemma") for context in contexts), method="rb")


# Barbu keeps the adjectives among the words before a noun, and the verbs among those after it.
_BARBU = Recipe(unit="lemma/tag", dims=None, weighting="log-likelihood")
_AUXILIARIES = "be have do can could may might must shall should will would"

# The evidence of `best-association`, in the order of its weights.
_NEXT = FirstOrder(context=Window(1, "right", boundary="sentence"), measure="frequency")
FIRST_ORDER = {
    "next word": _NEXT,
    "word before": _NEXT.vary(side="left"),
    "two ahead": _NEXT.vary(shape="offset"),
    "two behind": _NEXT.vary(side="left", shape="offset"),
    "z-score, ±3": FirstOrder(context=Window(3), measure="z-score"),
    "log-likelihood, ±5": FirstOrder(context=Window(5)),
    "z-score, ±25": FirstOrder(context=Window(25), measure="z-score"),
}
_DENSE = Recipe(weighting="smoothed-ppmi", reduction=Reduction("svd", 500, power=0.5))
_CONTENT = _DENSE.vary(stop_words="english")
SECOND_ORDER = {
    "cosine, links": _DENSE.vary(context=Links(), dims=100_000),
    "cosine, ±2": _CONTENT.vary(context=Window(2, close_gaps=True), dims=30_000),
    "cosine, ±10": _CONTENT.vary(window=10, dims=10_000),
}

_SPARSE = Recipe(context=Links(), unit="lemma", dims=100_000, weighting="shifted-ppmi")
_REDUCED = _SPARSE.vary(weighting="smoothed-ppmi", rank=495, power=0.25, skip=5)
_SIDES = Window(4, "separate", shape="triangular", boundary="sentence")
_WEIGHTS = (0.55, 0.39, 0.39, 0.32, 0.55, 0.55)
_BEST_2 = Joined(
    _SPARSE,
    _REDUCED,
    SECOND_ORDER["cosine, ±2"].vary(unit="lemma", power=0),
    _REDUCED.vary(context=_SIDES, dims=15_000),
    _SPARSE.vary(dims=1_000_000),
    _SPARSE.vary(context=Coordination()),
    p=2,
    weights=_WEIGHTS,
    method="direct",
)

RECIPES: dict[str, Model] = {
    "default": Recipe(),
    "bullinaria-levy": Recipe(context=Window(1), dims=100_000),
    "bullinaria": Recipe(context=Window(1, "right"), dims=1_000_000, method="direct"),
    "bullinaria-separate": Recipe(context=Window(1, "separate"), dims=1_000_000, method="direct"),
    # Shaoul & Westbury cluster by the cosine, as CLUTO does; their neighbours are Euclidean.
    "hal": Recipe(context=Window(10, "separate", shape="triangular"), dims=10_000, weighting="hal"),
    "hal-optimised": Recipe(
        context=Window((10, 5), "separate", shape="inverse-ramp"), dims=10_000, weighting="hal"
    ),
    "peirsman": _PEIRSMAN.vary(window=2, cutoff=2),
    "peirsman-association": _PEIRSMAN.vary(window=5, cutoff=5),
    "peirsman-second-order": _PEIRSMAN.vary(context=SecondOrder(4, min_link=4)),
    "peirsman-direct": FirstOrder(context=Window(7), unit="lemma/tag"),
    "wandmacher": _WANDMACHER,
    **{f"wandmacher-{size}": _WANDMACHER.vary(window=size) for size in (5, 25, 50)},
    "kireyev": Recipe(
        context=Documents(300, shortest=50),
        dims=None,
        stop_words="english",
        weighting="log-entropy",
        reduction=Reduction("svd", 300),
    ),
    "van-de-cruys-bag-of-words": _BAG_OF_WORDS,
    "van-de-cruys-bag-of-words-local": _BAG_OF_WORDS.vary(weighting="local-pmi"),
    "van-de-cruys-syntax": _SYNTAX,
    "van-de-cruys-syntax-local": _SYNTAX.vary(weighting="local-pmi"),
    "katrenko": _KATRENKO,
    "katrenko-no-singletons": _KATRENKO.vary(cutoff=2),
    **{
        f"katrenko-{role}": _KATRENKO.vary(
            context=Patterns("katrenko", relations=("formal", role), cap=50)
        )
        for role in ("telic", "constitutive", "agentive")
    },
    # The paper prints nv⁻¹ here, which describes verbs; it asks for seven clusters.
    "versley-nouns": _versley("nouns", "nv", "jjn⁻¹", "and other"),
    "versley-verbs": _versley("verbs", "cc:and", "then⁻¹"),
    "versley-window": _VERSLEY,
    "versley-whitened": _VERSLEY.vary(dims=8_000, rank=100, power=0),
    "barbu-patterns": Recipe(context=Patterns("barbu"), weighting="frequency"),
    "barbu-qualities": _BARBU.vary(context=Window(1, "left", boundary="sentence")),
    "barbu-actions": _BARBU.vary(
        context=Window(1, "right", boundary="sentence", close_gaps=True),
        stop_words=_AUXILIARIES.split(),
    ),
    "word2vec": Word2Vec(unit="lemma"),
    # Found by the searches in research/, and frozen: never tune these on a test.
    "word2vec-tuned": Word2Vec(unit="lemma", window=2, epochs=10, sample=1e-4, centre=True),
    "best": Joined(
        SECOND_ORDER["cosine, links"].vary(unit="lemma"),
        SECOND_ORDER["cosine, ±2"].vary(unit="lemma"),
        _SPARSE,
        p=2,
        weights=(1, 1, 1.41),
        method="direct",
    ),
    "best-2": _BEST_2,
    "best-parsed": _BEST_2.vary(
        recipes=(*_BEST_2.recipes, _REDUCED.vary(context=Dependencies())),
        weights=(*_WEIGHTS, 0.39),
    ),
    "best-association": Ranker(
        (*FIRST_ORDER.values(), *SECOND_ORDER.values()),
        weights=(
            *(-0.035, 0.08),
            *(-0.289, 0.12),
            *(0.257, -0.003),
            *(0.091, -0.0),
            *(0.492, -0.191),
            *(-0.079, 0.118),
            *(0.337, 0.307),
            *(1.858, 0.315),
            *(0.352, 0.341),
            *(-5.985, 0.175),
            0.136,
        ),
        power=0.1,
        unit="word",
    ),
    # The mean log rank over three measures of co-occurrence and three cosines. Nothing was tried.
    "unsupervised-association": Ranker(
        (*list(FIRST_ORDER.values())[-3:], *SECOND_ORDER.values()),
        weights=(*(0, 1 / 4) * 6, 0),
        power=0.1,
        unit="word",
    ),
}


def load_recipe(name: str) -> Model:
    """A named recipe.

    Some names are `default`, `hal`, `word2vec` and `best`. The error for an unknown one lists all.

    >>> import wslab as ws
    >>> ws.load_recipe("bullinaria-levy")
    ws.Recipe(context=ws.Window(1), dims=100_000, weighting='ppmi', metric='cosine')
    """
    return look_up(name, RECIPES, "recipe")
