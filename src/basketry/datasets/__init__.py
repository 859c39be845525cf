"""Seeded synthetic data for examples and benchmarks. None of it describes a real shop."""

from basketry.datasets import planted
from basketry.datasets.baskets import quest, shop
from basketry.datasets.products import categories
from basketry.datasets.sales import order_lines, orders

__all__ = ["categories", "order_lines", "orders", "planted", "quest", "shop"]
