"""Counts from fractions, which are all that PMML holds.

Every figure bounds the count of some set, and the bounds on one set narrow those on the others.
Of 1,000 transactions, a support of 0.12 leaves 115 to 125. If the antecedent is known to be in 200
and the confidence is 0.615, only 123 is left.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from basketry.kernels.arrays import Counts, Flags, Floats, RowIds
from basketry.results.files.pmml.figures import Figure, lengthened

# How far a figure may be off, in last digits and as a share of itself.
_ROUNDED = (0.5, 1e-14)
_CUT = (1.0, 1e-6)  # Digits that were dropped, or single precision.
_MOST_ROUNDS = 30


class Evidence(NamedTuple):
    """What a file says of its distinct sets, to which all positions here refer."""

    total: int
    is_empty: Flags
    listed: RowIds
    """The set of each Itemset element."""
    rules: tuple[RowIds, RowIds, RowIds]
    """For each rule: both sides together, the antecedent and the consequent."""
    figures: Mapping[str, Figure]
    """The rules' by name, and as `listed` the supports of the Itemset elements."""


class Bounds(NamedTuple):
    """On the count of each set."""

    least: Floats
    most: Floats

    def of(self, sets: RowIds) -> "Bounds":
        return Bounds(self.least[sets], self.most[sets])

    def narrow(self, sets: RowIds, least: Floats, most: Floats) -> None:
        """NaN narrows nothing."""
        np.fmax.at(self.least, sets, np.ceil(least))
        np.fmin.at(self.most, sets, np.floor(most))

    @property
    def middle(self) -> Counts:
        return np.ceil(self.least + (self.most - self.least) / 2).astype(np.int64)

    def nearest(self, wanted: Floats) -> Counts:
        return np.rint(wanted).clip(self.least, self.most).astype(np.int64)

    def errors_of(self, counts: Counts) -> Counts:
        return np.maximum(counts - self.least, self.most - counts).astype(np.int64)


def bounds_of(evidence: Evidence) -> Bounds:
    """By the strictest reading that some counts fit. If none does, a least is above its most."""
    finer = evidence._replace(figures=lengthened(evidence.figures))
    for reading in ((finer, _ROUNDED), (evidence, _ROUNDED), (evidence, _CUT)):
        with np.errstate(all="ignore"):
            bounds = _narrowed(*reading)
        if (bounds.least <= bounds.most).all():
            break
    return bounds


def rule_counts(evidence: Evidence, bounds: Bounds, is_open: Flags) -> list[Counts]:
    """Each rule's three counts, chosen within their bounds to keep the stated confidence.

    A set that is open, as no figure tells of it, gets the highest count, which claims the least.
    """
    both, antecedent, consequent = evidence.rules
    confidence = evidence.figures["confidence"].values
    counts = np.where(is_open, bounds.most.astype(np.int64), bounds.middle)
    sides = antecedent[is_telling := confidence > 0]
    wanted = counts[both[is_telling]] / confidence[is_telling].clip(1 / evidence.total)
    counts[sides] = bounds.of(sides).nearest(wanted)
    together = bounds.of(both).nearest(counts[antecedent] * confidence)
    for side, other in ((consequent, antecedent), (antecedent, consequent)):
        room = evidence.total - counts[other] + together
        np.minimum.at(counts, side[is_open[side]], room[is_open[side]])
    left, right = counts[antecedent], counts[consequent]
    return [together.clip(left + right - evidence.total, np.minimum(left, right)), left, right]


def is_told(evidence: Evidence) -> Flags:
    """The sets whose count some figure gives, however roughly."""
    both, antecedent, consequent = evidence.rules
    values = {name: figure.values for name, figure in evidence.figures.items()}
    told = evidence.is_empty.copy()
    told[evidence.listed[~np.isnan(values["listed"])]] = True
    told[both] = True
    told[antecedent[values["confidence"] > 0]] = True
    has_figure = (values["lift"] > 0) | (values["affinity"] > 0) | ~np.isnan(values["leverage"])
    told[consequent[has_figure]] = True
    return told


def _narrowed(evidence: Evidence, error: tuple[float, float]) -> Bounds:
    total, (both, antecedent, consequent) = float(evidence.total), evidence.rules
    bounds = Bounds(np.where(evidence.is_empty, total, 0), np.full(len(evidence.is_empty), total))
    listed, support, confidence, lift, affinity = (
        Bounds(*np.maximum(evidence.figures[name].bounds(*error), 0))
        for name in ("listed", "support", "confidence", "lift", "affinity")
    )
    leverage = Bounds(*evidence.figures["leverage"].bounds(*error))
    bounds.narrow(evidence.listed, *_scaled(listed, total))
    bounds.narrow(both, *_scaled(support, total))
    for _ in range(_MOST_ROUNDS):
        if (bounds.least > bounds.most).any():  # Stop before the fault spreads to other sets.
            break
        before = np.array(bounds)
        n, a, c = map(bounds.of, evidence.rules)
        bounds.narrow(antecedent, *_quotient(n, confidence))
        bounds.narrow(both, a.least * confidence.least, a.most * confidence.most)
        for share in (confidence, _quotient(n, a)):
            bounds.narrow(consequent, *_quotient(_scaled(share, total), lift))
        either = _quotient(n, affinity)
        bounds.narrow(consequent, either.least + n.least - a.most, either.most + n.most - a.least)
        expected = _expected(n, leverage, total, error[1])
        bounds.narrow(consequent, *_quotient(_scaled(expected, total), a))
        # None of the four cells of a rule's table is negative.
        bounds.narrow(both, a.least - total + c.least, np.minimum(a.most, c.most))
        bounds.narrow(antecedent, n.least, total - c.least + n.most)
        bounds.narrow(consequent, n.least, total - a.least + n.most)
        if np.array_equal(before, bounds):
            break
    return bounds


def _expected(both: Bounds, leverage: Bounds, total: float, share: float) -> Bounds:
    """A leverage is a difference, so it has the error of the support that it was taken from."""
    least = both.least * (1 - share) - total * leverage.most
    return Bounds(np.maximum(least, 0), both.most * (1 + share) - total * leverage.least)


def _scaled(bounds: Bounds, factor: float) -> Bounds:
    return Bounds(bounds.least * factor, bounds.most * factor)


def _quotient(top: Bounds, bottom: Bounds) -> Bounds:
    return Bounds(top.least / bottom.most, top.most / bottom.least)
