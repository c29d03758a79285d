"""The papers' methods, beyond windows and recipes."""
