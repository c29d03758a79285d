"""The parts of `draw_tasks.py`: one module for each source of items."""
