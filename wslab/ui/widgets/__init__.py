"""Widgets: thin shells over plain functions."""
