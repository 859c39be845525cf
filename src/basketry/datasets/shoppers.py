"""Who comes to the synthetic shop of `orders`, when, and what they buy."""

from typing import NamedTuple

import numpy as np

from basketry.datasets import planted
from basketry.datasets.products import PRODUCTS
from basketry.kernels.arrays import Counts, Flags, Floats

STORES = {"centre": 0.35, planted.STORE: 0.25, "suburb": 0.25, "online": 0.15}
YEAR = np.datetime64("2025-01-01", "m")
DAY = 24 * 60
"""Times are minutes from the start of `YEAR`."""

_PLACE = {product.name: at for at, product in enumerate(PRODUCTS)}
_ORDERS_EACH = 12
_ERRAND_SHARE = 0.08
_ERRANDS = (
    {"compost": 0.6, "seeds": 0.4, "plant pots": 0.3, "garden gloves": 0.2, "twine": 0.15},
    {"copy paper": 0.6, "pens": 0.4, "envelopes": 0.3, "folders": 0.2, "sticky tape": 0.15},
)
# For each pair of substitutes, how often either is wanted, and what comes with it.
_NEEDS = (
    (0.2, {"bread": 0.45, "jam": 0.3, "crumpets": 0.25}),
    (0.15, {"crisps": 0.4, "frozen pizza": 0.3, "popcorn": 0.25}),
)


class Visits(NamedTuple):
    """In order of time."""

    minutes: Counts
    customers: Counts
    """From 0, or -1 for a guest."""
    stores: Counts
    bought: Flags
    """A row for each product, and a column for each visit."""


def visits(size: int, random: np.random.Generator) -> Visits:
    tries = size + size // 2 + 50  # Some leave with nothing.
    minutes = np.sort(random.integers(365, size=tries) * DAY + random.integers(480, 1260, tries))
    people = size // _ORDERS_EACH + 1
    customers = random.integers(people, size=tries)
    usual, any_store = (
        random.choice(len(STORES), n, p=[*STORES.values()]) for n in (people, tries)
    )
    stores = np.where(random.random(tries) < 0.8, usual[customers], any_store)
    customers[random.random(tries) < 0.05] = -1
    bought = _Baskets(minutes, stores, random).filled()
    kept = np.sort(random.permutation(np.flatnonzero(bought.any(axis=0)))[:size])
    made = Visits(minutes[kept], customers[kept], stores[kept], bought[:, kept])
    made.bought[_PLACE[planted.FEE]] = made.stores == list(STORES).index("online")
    _add_what_comes_next(made, random)
    return made


class _Baskets:
    def __init__(self, minutes: Counts, stores: Counts, random: np.random.Generator) -> None:
        self._random, self._size = random, len(minutes)
        times = YEAR + minutes
        self._is_late = times >= np.datetime64(planted.MIDYEAR)
        self._is_season = np.isin(times.astype("M8[M]").astype(int) % 12 + 1, planted.SEASON)
        self._is_at_store = stores == list(STORES).index(planted.STORE)
        # One factor for all of a basket is what makes unrelated goods look related.
        self._appetite = random.lognormal(-0.1, 0.85, self._size)
        self._bought = np.zeros((len(PRODUCTS), self._size), bool)

    def filled(self) -> Flags:
        self._add_unrelated()
        for first, second in planted.COMPLEMENTS:
            self._add(self._of(first), {second: 0.6})
        for (one, other), (rate, company) in zip(planted.SUBSTITUTES, _NEEDS, strict=True):
            wanted, taste = self._by_appetite(rate), self._random.random(self._size)
            self._of(one)[:] = wanted & (taste < 0.56)
            self._of(other)[:] = wanted & (taste > 0.55)
            self._add(wanted, company)
        errand = self._random.random(self._size) // _ERRAND_SHARE
        for number, goods in enumerate(_ERRANDS):
            self._add(errand == number, goods)
        self._add(self._by_chance(0.008), dict.fromkeys(planted.BUNDLE, 0.95))
        self._pair_up(*planted.NEW_RULE, self._is_late)
        self._pair_up(*planted.STORE_RULE, self._is_at_store)
        return self._bought

    def _add_unrelated(self) -> None:
        factors = {
            **dict.fromkeys(planted.SEASONAL, np.where(self._is_season, 60, 1)),
            planted.MORE_POPULAR: np.where(self._is_late, 3, 1),
            planted.LAUNCHED: np.where(self._is_late, 1, 0),
        }
        for product in PRODUCTS:
            self._of(product.name)[:] = self._by_appetite(
                product.rate * factors.get(product.name, 1)
            )

    def _pair_up(self, first: str, second: str, where: Flags) -> None:
        """Move sales of the second into baskets with the first, which leaves both totals alone."""
        leads, follows = self._of(first), self._of(second)
        gaining = np.flatnonzero(where & leads & ~follows & self._by_chance(0.5))
        losing = self._random.permutation(np.flatnonzero(where & follows & ~leads))[: len(gaining)]
        follows[gaining], follows[losing] = True, False

    def _add(self, where: Flags, chances: dict[str, float]) -> None:
        for name, chance in chances.items():
            self._of(name)[where & self._by_chance(chance)] = True

    def _of(self, name: str) -> Flags:
        row: Flags = self._bought[_PLACE[name]]
        return row

    def _by_appetite(self, rate: float | Floats) -> Flags:
        return self._by_chance(-np.expm1(-rate * self._appetite))

    def _by_chance(self, chance: float | Floats) -> Flags:
        return self._random.random(self._size) < chance


def _add_what_comes_next(made: Visits, random: np.random.Generator) -> None:
    first, second = (made.bought[_PLACE[name]] for name in planted.NEXT)
    order = np.argsort(made.customers, kind="stable")
    now, then = order[:-1], order[1:]
    gaps = made.minutes[then] - made.minutes[now]
    is_back = (made.customers[now] == made.customers[then]) & (made.customers[now] >= 0)
    is_soon = (gaps > 0) & (gaps <= planted.NEXT_DAYS * DAY)
    second[then[first[now] & is_back & is_soon & (random.random(len(now)) < 0.85)]] = True
