"""The shared container: offsets, item codes and a vocabulary."""

from basketry.transactions.container import Transactions

__all__ = ["Transactions"]
