"""The models that the searches try."""

from collections.abc import Iterator
from itertools import product

import wslab as ws

LEMMAS = ws.Recipe(unit="lemma", weighting="smoothed-ppmi")
CONTENT = LEMMAS.vary(stop_words="english")
LINKS = LEMMAS.vary(context=ws.Links(), dims=100_000)
COORDINATION = LEMMAS.vary(context=ws.Coordination(), dims=100_000)
DEPENDENCIES = LEMMAS.vary(context=ws.Dependencies(), dims=100_000)
SIDES = ws.Window(4, "separate", shape="triangular", boundary="sentence")
CONTEXTS = {
    "links": LINKS,
    "links of word forms": LINKS.vary(unit="word"),
    "links of tagged lemmas": LINKS.vary(unit="lemma/tag"),
    "coordination": LINKS.vary(connectives=("and", "or", "nor"), longest=1),
    "±1, sides apart": LEMMAS.vary(context=ws.Window(1, "separate"), dims=25_000),
    "±2 content words": CONTENT.vary(context=ws.Window(2, close_gaps=True), dims=30_000),
    "±4 triangular, sides apart": LEMMAS.vary(context=SIDES, dims=15_000),
    "±10 harmonic content words": CONTENT.vary(
        context=ws.Window(10, shape="harmonic"), dims=20_000
    ),
    "±25 content words": CONTENT.vary(window=25, dims=5_000),
}
# What follows a verb, in function words: a sketch of its frames.
FRAMES = [
    LEMMAS.vary(context=ws.Window(n, side, boundary="sentence"), dims=dims)
    for n, side, dims in product((1, 3), ("right", "separate"), (100, 1_000))
]

# The join that `best-2` grew from, with each part's share of the cosine.
START = {
    LINKS.vary(weighting="shifted-ppmi"): 0.3,
    LINKS.vary(rank=495, power=0.25, skip=5): 0.15,
    CONTEXTS["±2 content words"].vary(rank=500, power=0): 0.15,
    CONTEXTS["±4 triangular, sides apart"].vary(rank=495, power=0.25, skip=5): 0.1,
}
UNPARSED = {
    "rare links": [LINKS.vary(weighting="shifted-ppmi", dims=1_000_000)],
    "coordination": [COORDINATION, COORDINATION.vary(weighting="shifted-ppmi")],
}
PARSED = {
    "reduced dependencies": [DEPENDENCIES.vary(rank=495, power=0.25, skip=5)],
    "dependencies": [
        ws.load_recipe("van-de-cruys-syntax"),
        DEPENDENCIES.vary(weighting="shifted-ppmi", dims=1_000_000),
    ],
    # The relations of the papers' own best systems.
    "Katrenko's patterns": [LEMMAS.vary(context=ws.Patterns("katrenko", relations=["formal"]))],
    "Versley's patterns for nouns": [
        LEMMAS.vary(context=ws.Patterns("versley-nouns", relations=["nv", "jjn⁻¹", "and other"]))
    ],
    "Versley's patterns for verbs": [
        LEMMAS.vary(context=ws.Patterns("versley-verbs", relations=["cc:and", "then⁻¹"]))
    ],
}

# Each trains on the whole corpus, since on a part whatever trains longest wins.
TRAININGS = [
    {},
    {"window": 2, "sample": 1e-4},
    {"window": 1, "sample": 1e-4},
    {"window": 2, "sample": 1e-4, "epochs": 10},
]


def singles() -> Iterator[tuple[str, str, ws.Recipe]]:
    """Single spaces, each after its idea and the name of its context."""
    for context, recipe in CONTEXTS.items():
        for weighting in ("smoothed-ppmi", "shifted-ppmi", "log-likelihood"):
            yield weighting, context, recipe.vary(weighting=weighting)
        for rank, power, skip in [(500, 0.5, 0), (500, 0, 0), (495, 0.25, 5), (150, 0.5, 0)]:
            yield "SVD", context, recipe.vary(rank=rank, power=power, skip=skip)
    for recipe in FRAMES:
        yield "frames", repr(recipe.context), recipe
