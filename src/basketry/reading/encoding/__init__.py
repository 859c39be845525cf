"""Columns of raw values, turned into item codes, keys, numbers and times."""
