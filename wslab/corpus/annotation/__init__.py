"""Lemmas, tags and dependencies, stored beside a corpus's tokens.

A lemma goes one way. The `parser` reads a store's sentences, and `parses` keeps its tokens on disk.
From those, `usual` finds each form's usual lemma, `annotation` writes a layer of lemmas that is
counted like the layer of words, and `triples` gives the dependencies as that layer's ids.

The files lie in the store's `annotation/1-MODEL-VERSION/`, where 1 is the format, or in
`annotation/1-CoNLL-U/` if they came with the corpus. Each table has its manifest in a `.json`.

- `full/N.parquet`: the tokens of 2,000 sentences. `full/done` says that all were parsed.
- `sampled/*.parquet` and `*.bin`: the tokens of single sentences, and their numbers (int64).
- In `full/` or `quick/`: the usual lemmas in `forms.parquet`, and the layers `2-lemma/` and
  `2-lemma-tag/`, where 2 is the edition of `parser.corrected`. `full/form/` has the parser's words.
"""
