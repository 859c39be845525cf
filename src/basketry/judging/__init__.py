"""Deriving, recounting and testing rules. Both the miners and the results' methods call these."""
