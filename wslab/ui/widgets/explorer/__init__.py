"""The explorer: one widget with every setting of a word space, and its score on a task."""

from wslab.ui.widgets.explorer.widget import explore

__all__ = ["explore"]
