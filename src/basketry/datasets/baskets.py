"""Plain synthetic baskets: a grocer's, and those of the Quest generator."""

import numpy as np
import pyarrow as pa

from basketry.common.checks import whole_number
from basketry.common.errors import InputError
from basketry.data import Transactions
from basketry.data.arrow import from_items, from_numpy
from basketry.data.rows import offsets_of
from basketry.kernels.arrays import Counts, Floats, Offsets

# The best sellers come first.
_PRODUCTS = (
    "milk, bread, bananas, eggs, yogurt, apples, cheese, coffee, tomatoes, butter, potatoes, "
    "onions, chicken, orange juice, chocolate, sparkling water, carrots, crisps, beer, pasta, "
    "rice, tea, toilet paper, ham, red wine, lettuce, biscuits, ice cream, cereal, lemons, "
    "cucumber, garlic, sugar, olive oil, mushrooms, sausages, flour, jam, bacon, salmon, "
    "avocados, strawberries, frozen pizza, washing-up liquid, honey, minced beef, tomato sauce, "
    "oats, cream, peanut butter, toothpaste, limes, mozzarella, ketchup, cat food, parmesan, "
    "basil, tortillas, tonic water, salsa, coconut milk, burger buns, gin, baking powder, "
    "nappies, curry paste, baby wipes, charcoal, cat litter, birthday candles"
)
# The share of baskets bought for an occasion, and the chance that it brings each product.
_OCCASIONS = (
    (0.14, {"bread": 0.8, "butter": 0.7, "jam": 0.5}),
    (0.10, {"cereal": 0.8, "milk": 0.9, "bananas": 0.4}),
    (0.09, {"pasta": 0.9, "tomato sauce": 0.8, "parmesan": 0.5, "minced beef": 0.4}),
    (0.07, {"bacon": 0.8, "eggs": 0.85, "sausages": 0.5, "mushrooms": 0.3}),
    (0.07, {"beer": 0.8, "crisps": 0.7, "frozen pizza": 0.5}),
    (0.05, {"tomatoes": 0.9, "mozzarella": 0.8, "basil": 0.7, "olive oil": 0.3}),
    (0.05, {"flour": 0.9, "sugar": 0.8, "eggs": 0.7, "butter": 0.6, "baking powder": 0.5}),
    (0.04, {"tortillas": 0.9, "salsa": 0.7, "avocados": 0.7, "limes": 0.5}),
    (0.04, {"curry paste": 0.8, "coconut milk": 0.8, "rice": 0.7, "chicken": 0.6}),
    (0.04, {"nappies": 0.85, "baby wipes": 0.8}),
    (0.03, {"gin": 0.8, "tonic water": 0.9, "limes": 0.5}),
    (0.03, {"cat food": 0.9, "cat litter": 0.6}),
    (0.02, {"charcoal": 0.7, "burger buns": 0.8, "minced beef": 0.7, "ketchup": 0.5, "beer": 0.6}),
    (0.02, {"strawberries": 0.9, "cream": 0.8}),
)


def shop(baskets: int = 10_000, seed: int = 0) -> Transactions:
    """A synthetic grocer's baskets: unrelated purchases, and planted ones such as gin and tonic."""
    whole_number("baskets", baskets)
    random = np.random.default_rng(seed)
    products = _PRODUCTS.split(", ")
    popularity = 1 / (np.arange(len(products)) + 5) ** 1.2
    buyers = [np.arange(baskets).repeat(1 + random.poisson(2, baskets))]
    bought = [random.choice(len(products), len(buyers[0]), p=popularity / popularity.sum())]
    for share, chances in _OCCASIONS:
        shoppers = np.flatnonzero(random.random(baskets) < share)
        for product, chance in chances.items():
            buyers.append(shoppers[random.random(len(shoppers)) < chance])
            bought.append(np.full(len(buyers[-1]), products.index(product)))
    owners = np.concatenate(buyers)
    items = np.concatenate(bought)[np.argsort(owners, kind="stable")]
    return _assemble(offsets_of(np.bincount(owners)), items, from_items(products, pa.string()))


def quest(
    transactions: int = 100_000,
    items: int = 1_000,
    mean_length: float = 10,
    *,
    patterns: int = 2_000,
    pattern_length: float = 4,
    seed: int = 0,
) -> Transactions:
    """Baskets of integers, in the manner of Agrawal and Srikant's Quest generator.

    Each basket joins a few patterns, some far more popular than others. A pattern shares items
    with the one before it, and each time it is used it loses some of them.
    """
    for name, size in (("transactions", transactions), ("items", items), ("patterns", patterns)):
        whole_number(name, size)
    if not (mean_length >= 1 and pattern_length >= 1):
        raise InputError("mean_length and pattern_length must be at least 1.")
    random = np.random.default_rng(seed)
    sizes = 1 + random.poisson(pattern_length - 1, patterns)
    starts = offsets_of(sizes)
    members = random.choice(items, starts[-1], p=_skewed(random, items))
    before = np.arange(-1, patterns - 1).repeat(sizes) % patterns
    inherited = members[starts[before] + random.integers(sizes[before])]
    members = np.where(random.random(len(members)) < 0.35, inherited, members)
    popularity = _skewed(random, patterns)
    survival = random.normal(0.75, 0.1, patterns).clip(0.3, 1)

    uses = mean_length / (popularity * sizes * survival).sum()
    draws = offsets_of(1 + random.poisson(max(uses - 1, 0), transactions))
    drawn = random.choice(patterns, draws[-1], p=popularity)
    bounds = offsets_of(sizes[drawn])
    places = np.arange(bounds[-1]) + (starts[drawn] - bounds[:-1]).repeat(sizes[drawn])
    kept = random.random(len(places)) < survival[drawn].repeat(sizes[drawn])
    offsets = offsets_of(kept.view(np.int8))[bounds[draws]]
    return _assemble(offsets, members[places[kept]], from_numpy(np.arange(items)))


def _skewed(random: np.random.Generator, size: int) -> Floats:
    weights: Floats = random.exponential(size=size)
    return weights / float(weights.sum())


def _assemble(offsets: Offsets, items: Counts, names: pa.Array) -> Transactions:
    every = np.arange(len(names), dtype=np.int32)
    return Transactions.from_lists(offsets, items.astype(np.int32), every, names)
