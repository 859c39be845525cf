"""The public miners: thresholds, constraints, the best results and the memory budget."""
