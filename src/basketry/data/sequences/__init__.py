"""Sequences of events, and finding patterns in them."""
