"""The shared container: offsets, item codes and a vocabulary."""

from basketry.data.transactions import Transactions

__all__ = ["Transactions"]
