"""From distances to scores: tasks, their kinds, results and statistics."""
