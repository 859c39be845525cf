"""Seeded workloads that need no files."""

from functools import partial

import numpy as np
import pyarrow as pa

import basketry as bk
from benchmarks.workloads import Data, Workload


def usual() -> list[Workload]:
    sparse, dense = Data("quest", quest), Data("table", partial(attribute_table, 20_000, 30))
    return [
        Workload(sparse, "frequent", 15),
        Workload(sparse, "frequent", 2, max_length=2),
        Workload(dense, "frequent", 3500),
        Workload(sparse, "closed", 10),
        Workload(dense, "closed", 3300),
        Workload(sparse, "maximal", 10),
        Workload(dense, "maximal", 2000),
        Workload(dense, "generators", 3300),
        Workload(sparse, "rules", 15, min_confidence=0.5),
        Workload(dense, "rules", 3800, min_confidence=0.9),
        Workload(sparse, "count", 5),
        Workload(dense, "count", 1500),
    ]


def shapes(million: int = 1_000_000) -> list[Workload]:
    """Extremes that the search was not designed on. A smaller `million` shrinks them all."""

    def times(size: int) -> int:
        return size * million // 1_000_000

    short = Data("short rows", partial(skewed, 10 * million, 3, 5000, 1.0))
    many = Data("many items", partial(skewed, million, 8, 2 * million, 0.7))
    wide = Data("wide rows", partial(blocks, 300, times(5000)))
    skew = Data("heavy skew", partial(skewed, million, 15, 40_000, 1.3))
    equal = Data("equal rows", lambda: quest(2000).take(np.arange(2 * million) * 7919 % 2000))
    dense = Data("long table", partial(attribute_table, times(300_000), 30))
    return [
        Workload(short, "frequent", times(100)),
        Workload(short, "rules", times(100), min_confidence=0.1),
        Workload(many, "frequent", 4),
        Workload(many, "closed", 4),
        Workload(wide, "frequent", 19),
        Workload(wide, "closed", 15),
        Workload(wide, "maximal", 15),
        Workload(skew, "frequent", times(300)),
        Workload(skew, "closed", times(500)),
        Workload(skew, "maximal", times(500)),
        Workload(skew, "frequent", times(100_000)),
        Workload(equal, "frequent", times(4000)),
        Workload(equal, "closed", times(2000)),
        Workload(equal, "rules", times(4000), min_confidence=0.5),
        Workload(dense, "frequent", times(45_000)),
        Workload(dense, "closed", times(52_000)),
        Workload(dense, "maximal", times(40_000)),
        Workload(dense, "rules", times(60_000), min_confidence=0.9),
        Workload(dense, "frequent", times(240_000)),
    ]


def quest(transactions: int = 100_000) -> pa.Array:
    return bk.datasets.quest(transactions).to_arrow()


def visits(sequences: int = 20_000, mean_length: int = 15, pages: int = 500) -> pa.Array:
    """Sequences with one item an event, whose popularity follows Zipf's law."""
    random, weights = np.random.default_rng(0), 1 / np.arange(1, pages + 1)
    lengths = 1 + random.poisson(mean_length - 1, sequences)
    items = 1 + random.choice(pages, lengths.sum(), p=weights / weights.sum())
    return _lists(lengths, _lists(np.ones_like(items), items))


def purchases(sequences: int = 10_000, events: int = 6) -> pa.Array:
    """Sequences of baskets. Items count from 1, as some peers need."""
    baskets = bk.datasets.quest(sequences * events, mean_length=4).map_items(lambda item: item + 1)
    lists = baskets.to_arrow()
    lists = lists.filter(np.diff(lists.offsets) > 0)
    return _lists(np.full(len(lists) // events, events), lists)


def attribute_table(rows: int, attributes: int) -> pa.Array:
    """Dense data: each row has one value of each attribute, mostly that of its hidden class."""
    random = np.random.default_rng(0)
    typical = random.choice(4, (6, attributes), p=[0.75, 0.15, 0.06, 0.04])
    values = typical[random.integers(len(typical), size=rows)]
    is_noise = random.random(values.shape) < random.uniform(0, 0.3, attributes)
    values[is_noise] = random.integers(4, size=is_noise.sum())
    return _lists(np.full(rows, attributes), (values + 4 * np.arange(attributes)).ravel())


def skewed(rows: int, mean_length: int, items: int, exponent: float) -> pa.Array:
    """Independent items whose popularity follows Zipf's law."""
    random = np.random.default_rng(0)
    lengths, weights = (
        1 + random.poisson(mean_length - 1, rows),
        np.arange(1, items + 1) ** -exponent,
    )
    drawn = random.permutation(items).repeat(
        random.multinomial(lengths.sum(), weights / weights.sum())
    )
    return bk.read(_lists(lengths, random.permutation(drawn))).to_arrow()


def blocks(rows: int, items: int) -> pa.Array:
    """Noise with blocks of items that are on together, as in gene expression data."""
    random = np.random.default_rng(0)
    held = random.random((rows, items)) < 0.1
    for _ in range(items // 125):
        held[np.ix_(random.choice(rows, 18), random.choice(items, 60))] = True
    return _lists(held.sum(axis=1), held.nonzero()[1])


def _lists(lengths: np.ndarray, items: np.ndarray) -> pa.Array:
    return pa.ListArray.from_arrays(np.append(0, lengths.cumsum()).astype(np.int32), items)
