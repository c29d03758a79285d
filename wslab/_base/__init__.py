"""What every layer needs: errors, paths, the cache and threads. Nothing here knows a word space."""
