"""Files: task tables, vectors, and installed or downloaded data."""
