"""Items to add to baskets, each with the rule behind it."""

from collections.abc import Set

import numpy as np
import pyarrow as pa

from basketry.common.errors import nearest
from basketry.common.notes import Note, Quote, joined
from basketry.common.threads import run_all
from basketry.data import Transactions
from basketry.data.arrow import from_numpy
from basketry.data.index.set_tree import SetTree
from basketry.data.rows import lengths_of, slice_rows, take_rows
from basketry.data.vocabulary import recode
from basketry.judging.categories import at_level_of
from basketry.judging.popularity import offered_to_all, with_best_sellers
from basketry.kernels.arrays import RowIds, Rows
from basketry.kernels.indexes.basket_blocks import block_for
from basketry.kernels.rules.recommendations import Offers, best_offers
from basketry.patterns.frames import coded_lists
from basketry.patterns.ordering import precedence, stable_order
from basketry.patterns.tables import RuleTable
from basketry.reading.assembly.ranges import Ranges
from basketry.results.listings import Listing

_NODES_PER_TASK = 1 << 27


def _either(names: list[object]) -> Note:
    return joined((Note("$name", name=Quote([name])) for name in names), " or ")


class Recommendations(Listing):
    """Items for baskets, with the columns `basket`, `rank`, `item`, `score` and `because`."""

    noun = ("recommendation", "recommendations")
    figures = ("score",)

    def notes_on_all(self) -> list[str]:
        """Near spellings are sought only now, as that takes far longer than recommending."""
        return [self._with_hints(note) for note in self.origin.all_notes]

    def _with_hints(self, note: str) -> str:
        if not (isinstance(note, Note) and isinstance(quote := note.terms.get("strangers"), Quote)):
            return note
        hints = [
            Note("For $name, did you mean $near?", name=Quote([name]), near=_either(near))
            for name in quote.things[:3]
            if isinstance(name, str) and (near := nearest(name, self.origin.names.to_pylist()))
        ]
        return Note(note.fact, "$hints", strangers=quote, hints=joined(hints))


class Recommender:
    """Rules indexed by antecedent, with every item that they offer ranked once and for all."""

    def __init__(self, rules: RuleTable, by: str, fill: bool, exclude: Set[object]) -> None:
        mined = len(rules)
        rules = with_best_sellers(rules, offered_to_all(rules)) if fill else rules
        self._origin, self._antecedents, self.by = rules.origin, rules.antecedents, by
        self._scores = rules[by].astype(np.float64)
        names, items = rules.origin.names, rules.consequents.items
        self._code_of = {name: code for code, name in enumerate(names.to_pylist())}
        self._ranges = Ranges(names, rules.origin.item_columns)
        rule_of = np.arange(len(rules)).repeat(lengths_of(rules.consequents))
        keys = precedence(rules, by)
        ranked = stable_order([*(key[rule_of] for key in keys), items])
        # A best-seller with no score comes last, but still fills a list.
        is_scored = ~np.isnan(self._scores[rule_of]) | (rule_of >= mined)
        is_barred = np.isin(items, [self._code_of.get(item, -1) for item in exclude])
        ranked = ranked[(is_scored & ~is_barred)[ranked]]
        self._rule_of = rule_of[ranked]
        self._sets = SetTree(rules.antecedents, len(names))
        filed = self._sets.file_under(self._sets.ends[self._rule_of])
        self._offers = Offers(self._sets.tree, filed, items[ranked])
        self._items_on_offer = max(int(np.count_nonzero(np.bincount(items[ranked]))), 1)

    def recommend(self, baskets: Transactions, k: int, threads: int | None) -> Recommendations:
        names, baskets = self._origin.names, at_level_of(self._origin, self._ranges.cut(baskets))
        positions, ranks, offers = self._best(self._coded(baskets), k, threads)
        rules = self._rule_of[offers]
        columns = {
            "basket": baskets.id_column().take(from_numpy(positions)),
            "rank": from_numpy(ranks + 1),
            "item": names.take(from_numpy(self._offers.items[offers])),
            "score": from_numpy(self._scores[rules]),
            "because": coded_lists(take_rows(self._antecedents, rules), names),
        }
        notes = []
        if unserved := len(baskets) - np.count_nonzero(ranks == 0):
            notes.append(f"No rule offers anything to {unserved:,} of {len(baskets):,} baskets.")
        if strangers := [name for name in baskets.names.to_pylist() if name not in self._code_of]:
            # An item that no rule holds may be rare and not misspelt, so it is not refused.
            fact = f"The rules do not know {len(strangers):,} of the items: $strangers."
            notes.append(Note(fact, strangers=Quote(strangers)))
        origin = self._origin.applied_to(baskets, *notes, k=k, by=self.by)
        return Recommendations(origin, pa.table(columns))

    def _coded(self, baskets: Transactions) -> Rows:
        """The baskets in the rules' codes, at a cost that does not grow with the rules."""
        recode(baskets.names[:1], self._origin.names[:1])  # Refuses items of another type.
        codes = [self._code_of.get(name, self._sets.items) for name in baskets.names.to_pylist()]
        return Rows(baskets.rows.offsets, np.array(codes, np.int32)[baskets.rows.items])

    def _best(self, baskets: Rows, k: int, threads: int | None) -> tuple[RowIds, RowIds, RowIds]:
        """The basket, the rank from 0 and the offer of every recommendation."""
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
        return positions, ranks, offers
