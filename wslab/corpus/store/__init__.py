"""A corpus on disk: its text, cut into words, and the index of those words."""
