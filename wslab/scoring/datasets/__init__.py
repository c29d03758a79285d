"""The named tasks, and the readers of their files."""
