"""Tasks and their scorers, one module for each kind of task."""
