"""Frequent sets that are kept current as transactions come and go."""
