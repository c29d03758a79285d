"""Corpora. A text goes from `readers` into a `store`, to which `annotation` adds its lemmas.

`loading` and `opening` lead it that way, and give the user a `Corpus`, with its `metadata`.
Counting sees it through a `view`, and `sequences` and `concordance` answer queries.
"""
