"""Whether a way of recommending beats offering what is popular."""

from collections.abc import Set
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.checks import whole_number
from basketry.common.errors import InputError
from basketry.data import Dataset, Transactions
from basketry.data.rows import lengths_of, rows_of_matrix
from basketry.data.vocabulary import recode
from basketry.judging.popularity import with_best_sellers
from basketry.judging.recount import read_related
from basketry.kernels.arrays import ItemCodes, Rows
from basketry.patterns.origin import Origin
from basketry.patterns.tables import RuleTable
from basketry.reading import read
from basketry.results.listings import HitRates
from basketry.results.recommending.by_rules import RuleRanker
from basketry.results.recommending.ranker import Ranker


def hide_one(baskets: Rows, random: np.random.Generator) -> tuple[Rows, ItemCodes]:
    """The baskets with one item less each, and those items."""
    offsets, items = baskets
    places = offsets[:-1] + random.integers(lengths_of(baskets))
    return Rows(offsets - np.arange(len(offsets)), np.delete(items, places)), items[places]


def hit_rate(ranker: Ranker, training: Dataset | None, data: Any, k: int, seed: int) -> HitRates:
    k, seed = whole_number("k", k), whole_number("seed", seed, least=0)
    if ranker.origin.settings.get("level") == "all":
        raise InputError(
            "A hit rate hides items, which their categories would give away. Mine at one level."
        )
    held_out = read(read_related(data, ranker.origin))
    baskets = held_out.take(np.flatnonzero(lengths_of(held_out.rows) > 1))
    if not len(baskets):
        raise InputError(
            "A hit rate needs baskets of two or more items, so that one can be hidden."
        )
    rest, hidden = hide_one(baskets.rows, np.random.default_rng(seed))
    shown = Transactions(rest, baskets.names, baskets.weights)
    weights = baskets.row_weights

    rows, popular = [], _popular(training or shown, ranker.exclude)
    for method, model in [(ranker.method, ranker), ("popular", popular)]:
        found = model.recommend(shown, k, None).to_arrow()
        positions = found["basket"].to_numpy()
        offered = found["item"].combine_chunks().dictionary_encode()
        codes = recode(offered.dictionary, baskets.names)[offered.indices.to_numpy()]
        hits = int(weights[positions[codes == hidden[positions]]].sum())
        served = int(weights[np.unique(positions)].sum())
        rows.append((method, baskets.total, served, hits, hits / baskets.total))
    columns = ["method", "baskets", "served", "hits", "hit_rate"]
    note = (
        "One item was hidden in each basket of two or more. Popular items are the most frequent in "
        + ("the mined data." if training else "what remained of these baskets.")
    )
    origin = ranker.origin.applied_to(held_out, note, k=k, **ranker.settings, seed=seed)
    return HitRates(origin, pa.table(list(zip(*rows, strict=True)), columns))


def _popular(data: Dataset, exclude: Set[object]) -> Ranker:
    """For each item, a rule that offers it to everyone."""
    nothing, none = rows_of_matrix(np.empty((0, 0), np.int32)), np.empty(0, np.int64)
    origin = Origin(data.names[:0], data.total, len(data.names))
    rules = RuleTable(origin, nothing, nothing, none, none, none)
    return RuleRanker(with_best_sellers(rules, data.item_counts()), "count", False, exclude)
