"""Whether recommending by rules beats recommending what is popular."""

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
from basketry.kernels.arrays import Rows
from basketry.patterns.origin import Origin
from basketry.patterns.tables import RuleTable
from basketry.reading import read
from basketry.results.listings import HitRates
from basketry.results.recommender import Recommender


def hit_rate(rules: RuleTable, recommender: Recommender, data: Any, k: int, seed: int) -> HitRates:
    seed = whole_number("seed", seed, least=0)
    if rules.origin.settings.get("level") == "all":
        raise InputError(
            "A hit rate hides items, which their categories would give away. Mine at one level."
        )
    held_out = read(read_related(data, rules.origin))
    baskets = held_out.take(np.flatnonzero(lengths_of(held_out.rows) > 1))
    if not len(baskets):
        raise InputError(
            "A hit rate needs baskets of two or more items, so that one can be hidden."
        )
    offsets, items = baskets.rows
    places = offsets[:-1] + np.random.default_rng(seed).integers(lengths_of(baskets.rows))
    rest = Rows(offsets - np.arange(len(offsets)), np.delete(items, places))
    shown = Transactions(rest, baskets.names, baskets.weights)
    weights = baskets.row_weights

    # Evaluated rules have the held-out data as their source, and that would give the answers away.
    training = None if rules.is_evaluated else rules.origin.source
    rows = []
    for method, model in [("rules", recommender), ("popular", _popular(training or shown))]:
        found = model.recommend(shown, k, None).to_arrow()
        positions = found["basket"].to_numpy()
        offered = found["item"].combine_chunks().dictionary_encode()
        codes = recode(offered.dictionary, baskets.names)[offered.indices.to_numpy()]
        hits = int(weights[positions[codes == items[places][positions]]].sum())
        served = int(weights[np.unique(positions)].sum())
        rows.append((method, baskets.total, served, hits, hits / baskets.total))
    columns = ["method", "baskets", "served", "hits", "hit_rate"]
    note = (
        "One item was hidden in each basket of two or more. Popular items are the most frequent in "
        + ("the mined data." if training else "what remained of these baskets.")
    )
    origin = rules.origin.applied_to(held_out, note, k=k, by=recommender.by, seed=seed)
    return HitRates(origin, pa.table(list(zip(*rows, strict=True)), columns))


def _popular(data: Dataset) -> Recommender:
    """For each item, a rule that offers it to everyone."""
    nothing, none = rows_of_matrix(np.empty((0, 0), np.int32)), np.empty(0, np.int64)
    origin = Origin(data.names[:0], data.total, len(data.names))
    rules = RuleTable(origin, nothing, nothing, none, none, none)
    return Recommender(with_best_sellers(rules, data.item_counts()), "count", False, frozenset())
