"""The steps of scripts/record.py."""
