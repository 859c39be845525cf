"""The level-wise search."""
