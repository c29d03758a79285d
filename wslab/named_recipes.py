"""Recipes by name."""

from wslab.counting.window import Window
from wslab.errors import look_up
from wslab.recipe import Recipe
from wslab.system import System

RECIPES: dict[str, System] = {
    "default": Recipe(),
    "bullinaria-levy": Recipe(context=Window(1), dims=100_000),
}


def load_recipe(name: str) -> System:
    """A named recipe.

    Examples
    --------
    >>> load_recipe("bullinaria-levy")
    ws.Recipe(context=ws.Window(1), dims=100_000, weighting='ppmi', metric='cosine')
    """
    return look_up(name, RECIPES, "recipe")
