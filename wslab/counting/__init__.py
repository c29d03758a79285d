"""Counting: from a corpus to a matrix of co-occurrences."""
