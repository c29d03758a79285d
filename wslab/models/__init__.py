"""Frozen descriptions that build a model from a corpus, and score it."""
