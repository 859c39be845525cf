"""Whether a rule changed by itself, or only along with its consequent or a simpler rule.

If jam is twice as popular, bread → jam is twice as confident with nothing new to tell. So the
rule's confidence is discounted by what jam did in the baskets without bread, and tested again.
"""

import math
from collections.abc import Callable

import numpy as np

from basketry.analysis.comparing.candidates import Candidates
from basketry.analysis.comparing.contrasting import Contrast, Tables
from basketry.data.rows import entries_of, join_rows, lengths_of, offsets_of, rows_of_matrix
from basketry.kernels.arrays import Flags, Floats, RowIds, Rows
from basketry.kernels.rules.contrasts import Tests

_DOUBT = 1.5
"""The standard errors by which each share of a baseline is moved, so that it explains more."""


def no_items(rows: int) -> Rows:
    return rows_of_matrix(np.empty((rows, 0), np.int32))


def is_novel(
    found: Candidates,
    contrast: Contrast,
    contrast_of: Callable[[Tests], Contrast],
    alpha: float,
    levels: Floats,
    *,
    redundant: bool,
) -> Flags:
    """Items always are. Rules share `alpha`, unless their baseline has clearly moved their way.

    Then so many rules follow it that the whole search counts, whose log `levels` are given.
    """
    rules, tests = _baselines(found, redundant)
    own, baseline = Contrast(contrast.sums[rules]), contrast_of(tests)
    fell = own.excess < 0
    tables = _discounted(own.standardised.flipped(fell), baseline, fell)
    still_rose = tables.held * tables.other_without > tables.without * tables.other_held
    level = math.log(alpha / max(len(np.unique(rules)), 1))
    has_moved = (fell == (baseline.excess < 0)) & (baseline.log_p / baseline.design_effect <= level)
    needed = np.where(has_moved, levels[rules], level)
    passes = still_rose & (tables.log_plain_p() / own.design_effect <= needed)
    return ~np.isin(np.arange(len(contrast.sums)), rules[~passes])


def _baselines(found: Candidates, redundant: bool) -> tuple[RowIds, Tests]:
    """For each rule, the transactions without its antecedent, and those that lack just one item."""
    lengths = lengths_of(found.antecedents)
    rules = np.flatnonzero(lengths)
    whole = found.take(rules)
    longer = np.flatnonzero((lengths > 1) & (not redundant))
    again = found.take(longer.repeat(lengths[longer]))
    places = entries_of(np.zeros_like(longer), offsets_of(lengths[longer]))
    offsets, items = again.antecedents
    dropped = offsets[:-1] + places
    rest = Rows(offsets - np.arange(len(offsets)), np.delete(items, dropped))
    tests = Tests(
        join_rows([no_items(len(rules)), rest]),
        join_rows([whole.antecedents, rows_of_matrix(items[dropped, None])]),
        join_rows([whole.consequents, again.consequents]),
    )
    return np.append(rules, longer.repeat(lengths[longer])), tests


def _discounted(tables: Tables, baseline: Contrast, fell: Flags) -> Tables:
    """Take from the higher side, which is the first, as much as the baseline's rise explains.

    That rise may have multiplied the baskets with the consequent, or thinned those without it.
    """
    base = Tables(*(baseline.standardised.flipped(fell) / baseline.design_effect))
    high = _wilson(base.held, base.without, _DOUBT)
    low = np.minimum(_wilson(base.other_held, base.other_without, -_DOUBT), high)
    size = tables.held + tables.without
    multiplied = tables.held * low / high
    thinned = size - tables.without * (1 - low) / np.maximum(1 - high, 1e-12)
    held = np.minimum(multiplied, thinned).clip(0, size)
    return tables._replace(held=held, without=size - held)


def _wilson(held: Floats, without: Floats, z: float) -> Floats:
    """The end of a share's interval that lies `z` standard errors away."""
    size = held + without
    spread = np.sqrt(held * without / np.maximum(size, 1e-12) + z * z / 4)
    return np.clip((held + z * z / 2 + z * spread) / (size + z * z), 0, 1)
