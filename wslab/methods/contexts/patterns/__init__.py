"""Lexico-syntactic patterns: their notation, their files, and the search for them."""
