"""From all class rules to a short decision list, as CBA does it (Liu, Hsu and Ma, 1998)."""

import numpy as np

from basketry.data import Transactions
from basketry.data.index.support_counter import source_of
from basketry.data.vocabulary import recode
from basketry.kernels.arrays import Counts, ItemCodes, RowIds
from basketry.kernels.bitmaps import Bitmaps, Columns, add_transactions, words_for
from basketry.kernels.rules.coverage import Coverage, next_useful
from basketry.results.rules import Rules

_RULES_PER_CALL = 1 << 12


def decision_list(rules: Rules, data: Transactions, classes: ItemCodes) -> tuple[RowIds, Counts]:
    """The positions of the rules to keep, and the rows of each class that each one decides.

    `rules` are in order of precedence, and `classes` are the codes of their consequents. One more
    tally at the end counts the rows left to the default. The list stops where it errs least.
    """
    slots, width = recode(data.names, rules.origin.names) + 1, words_for(len(data))
    words = np.zeros((1 + len(rules.origin.names), width), np.uint64)
    add_transactions(source_of(data), Columns(Bitmaps(words.ravel(), width, 0), slots))
    items = words[1:]
    remaining = np.bitwise_or.reduce(items[classes])
    coverage = Coverage(items, items[classes], remaining, np.empty_like(remaining))
    label_of = np.zeros(len(items), np.int64)
    label_of[classes] = np.arange(len(classes))
    labels = label_of[rules.consequents.items]

    kept, tallies, start = [], [], 0
    while start < len(rules) and remaining.any():
        stop, tally = min(start + _RULES_PER_CALL, len(rules)), np.empty(len(classes), np.int64)
        start = next_useful(coverage, rules.antecedents, labels, start, stop, tally)
        if start < stop:
            kept.append(start)
            tallies.append(tally)
            remaining &= ~coverage.covered

    decided = np.array(tallies, np.int64).reshape(-1, len(classes))
    so_far = np.cumsum([np.zeros(len(classes), np.int64), *decided], axis=0)
    left = np.bitwise_count(coverage.classes).sum(axis=1, dtype=np.int64) - so_far
    length = np.argmax(np.r_[0, decided.max(axis=1).cumsum()] + left.max(axis=1))
    return np.array(kept[:length], np.int64), np.vstack([decided[:length], left[length]])
