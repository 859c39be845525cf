"""What comes next for each history, and how often that is right."""

from collections.abc import Set
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError
from basketry.data.rows import lengths_of, take_rows
from basketry.data.sequences.container import Sequences
from basketry.data.sequences.tokens import nested_lists
from basketry.data.vocabulary import codes_of
from basketry.judging.sequences.recount import related_sequences
from basketry.kernels.arrays import Floats
from basketry.results.listings import HitRates
from basketry.results.recommending.next_event.model import Model
from basketry.results.recommending.next_event.offers import Offers
from basketry.results.recommending.next_event.scoring import HABITS, Scorer, cut_before, hits
from basketry.results.recommending.ranker import Ranked, Recommendations, listed


class NextRanker:
    def __init__(self, model: Model, offers: Offers, factors: Floats, exclude: Set[object]) -> None:
        is_barred = np.isin(offers.items, codes_of(model.origin.names, exclude))
        self._scorer = Scorer(model.origin, offers.where((offers.counts > 0) & ~is_barred))
        self._factors = factors

    @classmethod
    def by_rules(cls, model: Model, fill: bool, exclude: Set[object]) -> "NextRanker":
        offers = Offers.joined(model.by_rules, model.usual) if fill else model.by_rules
        return cls(model, offers, model.factors, exclude)

    def ranked(self, data: Sequences, k: int, threads: int | None = None) -> Ranked:
        parts, scorer = [np.empty((5, 0), np.int64)], self._scorer
        for found in scorer.candidates(data, threads):
            scores = scorer.rates[found.offers] * self._factors[found.habits]
            order = np.lexsort((-scores, found.histories))
            ranks = np.arange(len(order)) - np.searchsorted(found.histories, found.histories)
            best = order[ranks < k]
            parts.append(np.stack([ranks[ranks < k], *(column[best] for column in found)]))
        ranks, histories, items, offers, habits = np.concatenate(parts, axis=1)
        scores = np.minimum(scorer.rates[offers] * self._factors[habits], 1)
        because = take_rows(scorer.antecedents, offers)
        return Ranked(histories, ranks, items.astype(np.int32), scores, because)

    def recommend(self, data: Sequences, k: int, threads: int | None) -> Recommendations:
        origin, found = self._scorer.origin, self.ranked(data, k, threads)
        known = set(origin.names.to_pylist())
        words = "No rule offers anything to", "The rules do not know"
        because = nested_lists(found.because, origin.names)
        return listed(found, because, origin, data, known, words, k=k)


def hit_rate(model: Model, data: Any, k: int, fill: bool, exclude: Set[object]) -> HitRates:
    held_out, origin = related_sequences(data, model.origin), model.origin
    if not len(lasts := held_out.offsets[1:][np.diff(held_out.offsets) > 1] - 1):
        raise InputError(
            "A hit rate needs sequences of two or more events, so that the last can be hidden."
        )
    shown, hidden = cut_before(held_out, lasts, origin)
    for_all, plain = model.usual.where(lengths_of(model.usual.wholes) == 1), np.ones(HABITS)
    rankers = {
        "rules": NextRanker.by_rules(model, fill, exclude),
        "markov": NextRanker(model, model.usual, plain, exclude),
        "popular": NextRanker(model, for_all, plain, exclude),
    }
    rows = []
    for method, ranker in rankers.items():
        found = ranker.ranked(shown, k)
        is_hit = hits(found.baskets, found.items.astype(np.int64), hidden, len(origin.names))
        served, right = (len(np.unique(one)) for one in (found.baskets, found.baskets[is_hit]))
        rows.append((method, len(shown), served, right, right / len(shown)))
    note = (
        "The last event was hidden in each sequence of two or more, and any of its items is a hit. "
        "markov offers what most often came next after the event before it, in the mined data."
    )
    table = pa.table(list(zip(*rows, strict=True)), ["method", *HitRates.figures])
    return HitRates(origin.applied_to(held_out, note, k=k), table)
