"""Frequent, closed, maximal and generator sets, hyperedges, and the survey."""
