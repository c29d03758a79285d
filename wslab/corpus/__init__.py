"""Corpora: reading, encoding, and the store with its index."""
