"""A year of a synthetic shop's order lines, with something planted for each analysis."""

import numpy as np
import pyarrow as pa

from basketry.common.checks import whole_number
from basketry.data import Transactions
from basketry.data.arrow import from_items, from_numpy
from basketry.datasets.planted import FEE
from basketry.datasets.products import PRODUCTS, SKUS, categories
from basketry.datasets.shoppers import DAY, STORES, YEAR, visits
from basketry.kernels.arrays import Counts

_RETURNED = 0.01
_FIRST_ORDER, _FIRST_MEMBER = 100_001, 5_001


def orders(size: int = 20_000, seed: int = 0) -> Transactions:
    """A synthetic shop's orders of 2025, with customers, times, stores, money and categories.

    They are `order_lines` with `categories`, less the few orders that were returned whole. Sizes
    vary widely, so most pairs have a lift above 1 that means nothing. These are real, and
    `datasets.planted` names them:

    - Complements: pasta and tomato sauce, gin and tonic water, nappies and baby wipes, tortilla
      chips and salsa, charcoal and sausages.
    - Substitutes: butter or margarine, with bread, jam and crumpets; cola or diet cola, with
      crisps, frozen pizza and popcorn. Compost and copy paper only belong to different errands,
      each with goods of its own.
    - Sun cream and watermelon only share a season, June and July.
    - From July, hummus brings pitta, oat milk is merely more popular, and kombucha is on sale.
    - In the harbour store alone, salmon brings lemons.
    - An espresso machine, a coffee grinder and a milk frother are a valuable bundle.
    - An ink cartridge follows a printer within 60 days.
    - Online orders pay postage.
    """
    from basketry.reading import read  # Imports Numba.

    data = read(
        order_lines(size, seed),
        transaction="order",
        item="sku",
        label="name",
        quantity="units",
        price="price",
        customer="member",
        time="placed",
        keep="store",
    )
    return data.with_categories(categories()).with_columns(notes=())


def order_lines(size: int = 20_000, seed: int = 0) -> pa.Table:
    """The lines behind `orders`, as a till would export them, in order of time.

    The columns are order, placed, member, store, sku, name, units and price. A guest has no
    member. A return is an order of its own, with negative units, up to two weeks after the sale.
    """
    random = np.random.default_rng(whole_number("seed", seed, least=0))
    made = visits(whole_number("size", size), random)
    visit, product = np.nonzero(made.bought.T)
    prices = np.array([one.price for one in PRODUCTS])
    is_goods = np.array([one.name != FEE for one in PRODUCTS])[product]
    units = 1 + random.poisson(0.4, len(visit)) * (is_goods & (prices[product] < 10))

    minutes = made.minutes[visit]
    later = minutes + DAY * random.integers(1, 15, len(visit))
    may_return = is_goods & (made.customers[visit] >= 0) & (later < 365 * DAY)
    back = np.flatnonzero(may_return & (random.random(len(visit)) < _RETURNED))
    minutes = np.append(minutes, later[back])
    order = np.argsort(minutes, kind="stable")
    receipts = np.append(visit, size + np.arange(len(back)))[order]
    units = np.append(units, -np.ones(len(back), np.int64))[order]
    visit, product = (np.append(each, each[back])[order] for each in (visit, product))

    def texts(values: list[str], positions: Counts) -> pa.Array:
        return from_items(values, pa.string()).take(from_numpy(positions))

    members = from_numpy(_FIRST_MEMBER + np.arange(made.customers.max() + 1))
    members = pa.concat_arrays([pa.nulls(1, pa.int64()), members])
    placed = (YEAR + minutes[order]).astype("M8[us]").astype(np.int64)
    columns = {
        "order": from_numpy(_FIRST_ORDER + np.cumsum(np.diff(receipts, prepend=receipts[0]) != 0)),
        "placed": from_numpy(placed).view(pa.timestamp("us")),
        "member": members.take(from_numpy(made.customers[visit] + 1)),
        "store": texts(list(STORES), made.stores[visit]),
        "sku": texts(list(SKUS), product),
        "name": texts([one.name for one in PRODUCTS], product),
        "units": from_numpy(units),
        "price": from_numpy(prices[product]),
    }
    return pa.Table.from_arrays(list(columns.values()), list(columns))
