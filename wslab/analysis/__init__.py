"""Questions put to models: explanations, sweeps, collocations, change and stimuli."""
