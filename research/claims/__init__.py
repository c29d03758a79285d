"""A script for each paper, whose `evidence(corpus)` tests its claims: see research/README.md."""
