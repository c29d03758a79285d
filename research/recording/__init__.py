"""The steps of research/record.py."""
