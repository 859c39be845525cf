"""Another program's model: its counts as far as they can be told, and notes on the rest."""

from typing import Any, NamedTuple

import numpy as np

from basketry.common.errors import counted, quoted
from basketry.common.notes import Note
from basketry.data.index.set_index import distinct
from basketry.data.rows import join_rows, lengths_of, take_rows
from basketry.judging.adjusting import united
from basketry.kernels.arrays import Counts, RowIds, Rows
from basketry.results.files.pmml.figures import figure_of
from basketry.results.files.pmml.items import Items
from basketry.results.files.pmml.parsing import FIGURES, Document
from basketry.results.files.pmml.recovery import Bounds, Evidence, bounds_of, is_told, rule_counts
from basketry.results.files.pmml.sets import ascending, sides_in

_RECOUNT = "To recount rules on your data, use $evaluate_call."


class Recovered(NamedTuple):
    sides: list[RowIds]
    """For each column of sets, the Itemset element of each row."""
    tallies: list[Counts]
    notes: list[Note]
    best_sellers: list[tuple[Any, int]]


def recovered(document: Document, items: Items, listed: Rows, total: int) -> Recovered:
    sides = sides_in(document)
    sets, evidence = _evidence(document, listed, sides, total)
    bounds = bounds_of(evidence)
    if len(faulty := np.flatnonzero(bounds.least > bounds.most)):
        named = quoted(items.names.take(take_rows(sets, faulty[:1]).items).to_pylist())
        raise ValueError(
            f"no count out of {counted(total, 'transaction')} fits its figures for {{{named}}}"
        )
    if len(document.rules):
        return _rules(evidence, bounds, sides, sets, items)
    rows = np.sort(np.unique(evidence.listed, return_index=True)[1])
    rows = rows[lengths_of(listed)[rows] > 0]
    if untold := np.count_nonzero(~is_told(evidence)[evidence.listed[rows]]):
        raise ValueError(f"it has no rules, and no support for {counted(int(untold), 'itemset')}")
    bounds = bounds.of(evidence.listed[rows])
    notes = _on_rounding(bounds.errors_of(counts := bounds.middle), "itemset")
    return Recovered([rows], [counts], notes, [])


def _evidence(
    document: Document, listed: Rows, sides: list[RowIds], total: int
) -> tuple[Rows, Evidence]:
    """With the distinct sets, among which are both sides of each rule together."""
    figures = {name: figure_of(name, document.rules[name]) for name in FIGURES}
    for name in ("support", "confidence"):
        if (is_missing := np.isnan(figures[name].values)).any():
            raise ValueError(f"rule {is_missing.argmax() + 1:,} has no {name}")
    wholes = united(*(take_rows(listed, side) for side in sides))
    wholes = ascending(wholes, "an item is on both sides of a rule")
    sets, places = distinct(join_rows([listed, wholes]))
    of_listed, both = np.split(places, [len(document.sets)])
    figures["listed"] = figure_of("support", document.sets["support"])
    rules = both, of_listed[sides[0]], of_listed[sides[1]]
    return sets, Evidence(total, lengths_of(sets) == 0, of_listed, rules, figures)


def _rules(
    evidence: Evidence, bounds: Bounds, sides: list[RowIds], sets: Rows, items: Items
) -> Recovered:
    _, antecedent, consequent = evidence.rules
    is_open = ~is_told(evidence) & (bounds.least < bounds.most)
    tallies = rule_counts(evidence, bounds, is_open)
    errors = [
        bounds.of(one).errors_of(counts) * ~is_open[one]
        for one, counts in zip(evidence.rules, tallies, strict=True)
    ]
    notes = _on_rounding(np.max(errors, axis=0), "rule")
    if lacking := np.count_nonzero(is_open[antecedent] | is_open[consequent]):
        fact = (
            f"For {counted(int(lacking), 'rule')}, neither a lift nor a support in the file tells "
            "how often a side occurs. Its count is set to the highest possible, which gives the "
            "lowest lift."
        )
        notes.append(Note(fact, _RECOUNT))
    # Such an item must not pass for a best-seller, so as one it has its lowest count.
    singles = np.unique(consequent[(is_open & (lengths_of(sets) == 1))[consequent]])
    names = items.names.take(sets.items[sets.offsets[singles]]).to_pylist()
    sellers = list(zip(names, map(int, bounds.least[singles].clip(1)), strict=True))
    return Recovered(sides, tallies, notes, sellers)


def _on_rounding(errors: Counts, noun: str) -> list[Note]:
    if not errors.any():
        return []
    fact = (
        f"The file's figures are rounded, so the counts of {np.count_nonzero(errors):,} of "
        f"{counted(len(errors), noun)} are estimates, off by up to {errors.max():,}."
    )
    return [Note(fact, _RECOUNT * (noun == "rule"))]
