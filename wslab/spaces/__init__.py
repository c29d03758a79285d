"""The labelled matrix, its reductions, and loading one from a file."""
