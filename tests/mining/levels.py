"""The definitions with categories, computed by brute force."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pyarrow as pa
from hypothesis import strategies as st

from tests.mining.oracle import Oracle, oracles

LEVELS = ("category", "department")


class Shop(Oracle):
    """The baskets of `plain` at a level. Some items lack a category, a department or both."""

    def __init__(self, plain, seed, level):
        random = np.random.default_rng(seed)
        self.plain, self.seed, self.level = plain, seed, level
        parents = dict(zip("abc", random.choice(["x", "x", "y", None], 3), strict=True))
        self.table = {}
        for item in plain.items:
            category = random.choice(["a", "a", "b", "b", "c", None]) if self.table else "a"
            self.table[item] = category, parents.get(category, random.choice(["y", None]))
        self.lines = {}
        for item, row in self.table.items():
            line = [item if level is None else str(item)]
            line += [f"{name}={one}" for name, one in zip(LEVELS, row, strict=True) if one]
            self.lines |= {one: line[at:] for at, one in enumerate(line)}
        super().__init__([self.rolled(basket) for basket in plain.baskets], plain.weights)

    def __repr__(self):
        return f"Shop({self.plain}, {self.seed}, {self.level!r})"

    def rolled(self, basket):
        if self.level is None:
            return basket
        line = {one for item in basket for one in self.lines[str(item)]}
        return {one for one in line if self.level in ("all", one.split("=")[0])}

    @property
    def categories(self):
        columns = zip(*self.table.values(), strict=True)
        texts = [pa.array(column, pa.string()) for column in columns]
        return pa.table([list(self.table), *texts], ["item", *LEVELS])

    @property
    def data(self):
        return self.plain.data.with_categories(self.categories)

    def above(self, items):
        return {one for item in items for one in self.lines[item][1:] if self.level == "all"}

    def frequent(self, min_count, exclude=(), max_length=None):
        self._ignored = set(exclude)
        found = super().frequent(min_count, exclude, max_length)
        return {one: count for one, count in found.items() if self.above(one).isdisjoint(one)}

    def itemsets(self, min_count, kind="frequent", **limits):
        if kind in ("frequent", "generators"):
            return super().itemsets(min_count, kind, **limits)
        found = super().itemsets(min_count, **limits)
        frequent = self.frequent(min_count, limits.get("exclude") or ())
        implied = {one: self.above(one) | set(one) for one in frequent}
        return [
            (items, count)
            for items, count in found
            if not any(
                implied[items] < implied[other] and (kind == "maximal" or frequent[other] == count)
                for other in frequent
            )
        ]

    def rules(self, min_count, across=None, **options):
        def within(items):
            return {
                one
                for item in items
                for one in self.lines[item]
                if str(one).startswith(f"{across}=")
            }

        found = super().rules(min_count, **options)
        return [row for row in found if within(row[0]).isdisjoint(within(row[1]))]

    def _beats_simpler(self, left, right, empty_too):
        def confidence(items):
            return Fraction(self.count(tuple(sorted({*items, *right}))), self.count(items))

        barred = self.above(right) | self._ignored
        lines = [{item} | self.above([item]) - barred for item in left]
        return all(
            confidence(left) > confidence(rival)
            for size in range(0 if empty_too else 1, len(left) + 1)
            for part in combinations(lines, size)
            for rival in product(*part)
            if rival != left
        )


def shops(most_items=6, levels=("all", "all", "all", *LEVELS), weights=(None, None, 5)):
    parts = oracles(most_items, weights), st.integers(0, 10**6), st.sampled_from(levels)
    return st.builds(Shop, *parts).filter(lambda shop: shop.items)
