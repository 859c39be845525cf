"""Items to add to baskets, each with the rule behind it."""

from collections.abc import Set

import numpy as np

from basketry.common.threads import run_all
from basketry.data.index.set_index import distinct
from basketry.data.index.set_tree import SetTree
from basketry.data.rows import lengths_of, slice_rows, take_rows
from basketry.judging.popularity import offered_to_all, with_best_sellers
from basketry.kernels.arrays import RowIds, Rows
from basketry.kernels.indexes.basket_blocks import block_for
from basketry.kernels.rules.recommendations import Offers, best_offers
from basketry.patterns.ordering import precedence, stable_order
from basketry.patterns.tables import RuleTable
from basketry.results.recommending.ranker import Ranked, Ranker
from basketry.results.recommending.sql import Script, rules_script

_NODES_PER_TASK = 1 << 27


class RuleRanker(Ranker):
    """Rules indexed by antecedent, with every item that they offer ranked once and for all."""

    method = "rules"
    when_unserved, when_unknown = "No rule offers anything to", "The rules do not know"

    def __init__(self, rules: RuleTable, by: str, fill: bool, exclude: Set[object]) -> None:
        mined = len(rules)
        rules = with_best_sellers(rules, offered_to_all(rules)) if fill else rules
        super().__init__(rules.origin, exclude, by=by)
        self._antecedents, self._scores = rules.antecedents, rules[by].astype(np.float64)
        names, items = rules.origin.names, rules.consequents.items
        rule_of = np.arange(len(rules)).repeat(lengths_of(rules.consequents))
        keys = precedence(rules, by)
        ranked = stable_order([*(key[rule_of] for key in keys), items])
        # A best-seller with no score comes last, but still fills a list.
        is_scored = ~np.isnan(self._scores[rule_of]) | (rule_of >= mined)
        is_barred = np.isin(items, [self.code_of.get(item, -1) for item in exclude])
        ranked = ranked[(is_scored & ~is_barred)[ranked]]
        self._rule_of = rule_of[ranked]
        self._sets = SetTree(rules.antecedents, len(names))
        filed = self._sets.file_under(self._sets.ends[self._rule_of])
        self._offers = Offers(self._sets.tree, filed, items[ranked])
        self._items_on_offer = max(int(np.count_nonzero(np.bincount(items[ranked]))), 1)

    def ranked(self, baskets: Rows, k: int, threads: int | None) -> Ranked:
        unfilled = len(self._offers.items)

        def search(span: tuple[int, int]) -> tuple[RowIds, RowIds, RowIds]:
            start, stop = span
            best = np.full((stop - start, min(k, self._items_on_offer)), unfilled)
            block = block_for(self._sets.new_walk())
            best_offers(self._offers, slice_rows(baskets, *span), block, best)
            positions, ranks = np.nonzero(best != unfilled)
            return positions + start, ranks, best[positions, ranks]

        parts = run_all(
            search, self._sets.spans(len(baskets.offsets) - 1, _NODES_PER_TASK), threads
        )
        positions, ranks, offers = map(np.concatenate, zip(*parts, strict=True))
        rules = self._rule_of[offers]
        because = take_rows(self._antecedents, rules)
        return Ranked(positions, ranks, self._offers.items[offers], self._scores[rules], because)

    def to_sql(self, dialect: str, k: int) -> str:
        antecedents = distinct(take_rows(self._antecedents, self._rule_of))
        offers = self._offers.items, self._scores[self._rule_of]
        return rules_script(Script(dialect, self.origin.names, k), *antecedents, *offers)
