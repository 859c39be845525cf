"""Priced orders, and their sets' utilities by brute force."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import basketry as bk


def read_orders(orders):
    """Each order is its items' prices in cents, and its weight."""
    lines = [
        {"order": key, "item": item, "price": cents / 100, "weight": weight}
        for key, (prices, weight) in enumerate(orders)
        for item, cents in prices.items()
    ]
    return bk.read(lines, transaction="order", item="item", price="price", weight="weight")


def brute_force(orders, min_count, max_length):
    cents, counts = Counter(), Counter()
    for prices, weight in orders:
        for length in range(1, max_length + 1):
            for items in combinations(sorted(prices), length):
                cents[items] += weight * sum(prices[item] for item in items)
                counts[items] += weight
    return {
        items: (count, float(Fraction(cents[items], 100)))
        for items, count in counts.items()
        if count >= min_count
    }


def rows_of(result):
    rows = result.to_arrow().to_pylist()
    return {tuple(row["items"]): (row["count"], row["utility"]) for row in rows}
