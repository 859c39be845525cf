"""Recommending items for baskets, testing that, and doing it in a database."""
