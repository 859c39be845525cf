"""The miners of sequential patterns and rules."""
