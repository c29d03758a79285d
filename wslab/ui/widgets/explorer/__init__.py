"""The explorer: one widget with every setting of a word space, and its score on a task."""
