"""Chunks into whole transactions: joining orders, reading their times, cancelling returns."""
