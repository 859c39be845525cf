"""Loops over finished rules."""
