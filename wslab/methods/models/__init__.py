"""Models other than a recipe."""
