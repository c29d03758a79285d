"""Lemmas, tags and dependencies, stored beside a corpus's tokens."""
