"""Itemsets ranked by what they bring in, so that rare but valuable items surface."""
