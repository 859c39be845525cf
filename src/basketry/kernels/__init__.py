"""Compiled loops over integer arrays. Nothing outside this package imports Numba."""
