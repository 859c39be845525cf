"""Fitting a sparse weight for pairs of items, and scoring baskets by those weights."""
