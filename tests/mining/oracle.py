"""The definitions, computed by brute force, and seeded data to compare the miners on."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np
from hypothesis import strategies as st

import basketry as bk


class Oracle:
    def __init__(self, baskets, weights=None):
        self.baskets = [frozenset(basket) for basket in baskets]
        self.weights = weights
        self.total = len(baskets) if weights is None else sum(weights)
        self.items = sorted(set().union(*self.baskets))
        self._rows = {
            item: sum(1 << row for row, basket in enumerate(self.baskets) if item in basket)
            for item in self.items
        }
        self._by_weight = Counter()
        for row, weight in enumerate(weights or [1] * len(baskets)):
            self._by_weight[weight] += 1 << row
        self.count = cache(self._count)

    def __repr__(self):
        return f"Oracle({[sorted(basket) for basket in self.baskets]}, {self.weights})"

    @property
    def data(self):
        plain = bk.read([sorted(basket) for basket in self.baskets])
        weights = None if self.weights is None else np.array(self.weights, np.int64)
        return bk.Transactions(plain.rows, plain.names, weights)

    def _count(self, items):
        rows = -1
        for item in items:
            rows &= self._rows[item]
        return sum(weight * (rows & some).bit_count() for weight, some in self._by_weight.items())

    def frequent(self, min_count, exclude=(), max_length=None):
        items = [item for item in self.items if item not in exclude]
        found, level = {}, [()]
        while level and len(level[0]) != max_length:
            grown = (
                (*known, item) for known in level for item in items if not known or item > known[-1]
            )
            level = [one for one in grown if self.count(one) >= min_count]
            found |= {one: self.count(one) for one in level}
        return found

    def itemsets(
        self, min_count, kind="frequent", min_length=1, max_length=None, include=(), exclude=()
    ):
        frequent = self.frequent(min_count, exclude or ())
        beaten = set()
        for items, count in frequent.items():
            for subset in combinations(items, len(items) - 1):
                if kind == "maximal" or (kind == "closed" and self.count(subset) == count):
                    beaten.add(subset)
                if kind == "generators" and self.count(subset) == count:
                    beaten.add(items)
        return sorted(
            (items, count)
            for items, count in frequent.items()
            if items not in beaten
            and min_length <= len(items) <= (max_length or len(items))
            and set(include or ()) <= set(items)
        )

    def rules(
        self,
        min_count,
        min_confidence=0.0,
        min_lift=0.0,
        support_of="rule",
        min_length=2,
        max_length=None,
        max_consequent=1,
        antecedent=None,
        consequent=None,
        include=(),
        exclude=(),
        redundant=True,
    ):
        """Rows of (antecedent, consequent, count, antecedent's count, consequent's count)."""
        least = min_count if support_of == "rule" else 1
        found = []
        for items, count in self.frequent(least, exclude or (), max_length).items():
            if len(items) < min_length or not set(include or ()) <= set(items):
                continue
            for size in range(
                1, min(max_consequent or len(items), len(items) - (min_length > 1)) + 1
            ):
                for right in combinations(items, size):
                    left = tuple(item for item in items if item not in right)
                    body, head = self.count(left), self.count(right)
                    if (
                        body >= min_count
                        and count / body >= min_confidence
                        and count * self.total / (body * head) >= min_lift
                        and (antecedent is None or set(left) <= set(antecedent))
                        and (consequent is None or set(right) <= set(consequent))
                        and (redundant or self._beats_simpler(left, right, min_length == 1))
                    ):
                        found.append((left, right, count, body, head))
        return sorted(found)

    def _beats_simpler(self, left, right, empty_too):
        def confidence(items):
            return Fraction(self.count(tuple(sorted(items + right))), self.count(items))

        sizes = range(0 if empty_too else 1, len(left))
        return all(
            confidence(left) > confidence(part) for n in sizes for part in combinations(left, n)
        )

    def hyperedges(self, min_count, min_confidence, min_length, max_length):
        found = []
        for items, count in self.itemsets(min_count, min_length=min_length, max_length=max_length):
            bodies = map(self.count, combinations(items, len(items) - 1))
            mean = float(sum(Fraction(count, body) for body in bodies) / len(items))
            if mean >= min_confidence:
                found.append((items, count, mean))
        return found


def make(seed, rows, items, density, weight=None):
    """Random baskets with what trips miners up: twin items, equal rows and a constant item."""
    random = np.random.default_rng(seed)
    held = random.random((rows, items)) < density * random.uniform(0.5, 1.5, items)
    if items > 3 and rows > 2:
        first, second, third = random.choice(items, 3, replace=False)
        if seed % 2:
            held[:, first] = held[:, second]
        if seed % 3 == 0:
            held[:, third] |= held[:, second]
        if seed % 5 == 0:
            held[:, third] = True
        held[random.integers(rows, size=rows // 4)] = held[random.integers(rows, size=rows // 4)]
    weights = random.choice([1, 2, 3, weight], rows).tolist() if weight else None
    return Oracle([np.flatnonzero(row).tolist() for row in held], weights)


def oracles(max_items=8, weights=(None, None, 5)):
    """Sizes on both sides of a word and of a vector."""
    return st.builds(
        make,
        seed=st.integers(0, 10**6),
        rows=st.sampled_from([1, 2, 5, 12, 30, 63, 64, 65, 200, 511, 512, 513, 1100]),
        items=st.integers(1, max_items) | st.just(max_items),
        density=st.sampled_from([0.1, 0.3, 0.5, 0.7, 0.9]),
        weight=st.sampled_from(weights),
    ).filter(lambda oracle: oracle.items)


def counts_in(oracle):
    shares = st.sampled_from([0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.8])
    return shares.map(lambda share: max(int(share * oracle.total), 1))


def some_of(oracle, most):
    return st.none() | st.lists(st.sampled_from(oracle.items), max_size=most, unique=True)


def rows_of(result):
    """A result's sets and counts as tuples, in its order."""
    table = result.to_arrow()
    sides = [map(tuple, table[name].to_pylist()) for name in result.side_names]
    return list(zip(*sides, *(table[name].to_pylist() for name in result.tally_names), strict=True))
