"""Classifiers made of rules: a short decision list, and the vote of CPAR."""
