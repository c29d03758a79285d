"""Questions put to models: explanations and sweeps."""
