"""Clustering by CLUTO's methods, and its measures of quality."""
