"""Contexts other than a window."""
