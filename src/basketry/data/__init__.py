"""The shared container: offsets, item codes and a vocabulary."""

from basketry.data.transactions import Dataset, ItemStatistics, Transactions

__all__ = ["Dataset", "ItemStatistics", "Transactions"]
