"""Intervals, and tests between models."""
