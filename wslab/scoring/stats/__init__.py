"""Estimates, and their intervals."""
