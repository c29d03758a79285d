"""Plots: plain functions that return a figure."""
