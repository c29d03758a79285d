"""The explorer: one widget with every setting of a word space, and its score on a task."""

from wslab.ui.widgets.explorer.widget import Explorer, explore

__all__ = ["Explorer", "explore"]
