"""Putting the differences that matter first."""

from dataclasses import replace

import numpy as np

from basketry.analysis.comparing.renaming import renamed
from basketry.common.errors import counted
from basketry.common.notes import Note, Quote
from basketry.data.arrow import from_numpy
from basketry.data.rows import flagged_in
from basketry.data.selection import sorted_rows
from basketry.data.vocabulary import recode
from basketry.patterns import ordering
from basketry.results.differences import Differences

IMPORTANCE = "importance"
"""A column that rows have until they are ranked: by how many transactions they pass chance."""


def ranked(found: Differences) -> Differences:
    """By importance, but with the rows last that hold a fee or an item that looks renamed."""
    extra = dict(found.extra)
    importance = extra.pop(IMPORTANCE).round(6)  # So that rounding breaks no tie.
    found = _recoded(replace(found, extra=extra))
    names, (offsets, codes) = found.origin.names, found.consequents
    is_dull = np.logical_or(*found.origin.suspects(names))
    pairs = sorted(renamed(found), key=lambda rows: -importance[rows[1]])
    if renames := [tuple(codes[offsets[list(rows)]].tolist()) for rows in pairs]:
        is_dull[np.ravel(renames)] = True
        note = Note(
            f"{counted(len(set(map(frozenset, renames))), 'pair')} of names may be one item "
            "renamed, such as $old and $new, and so come last.",
            "Comparing by the items' codes would tell.",
            old=Quote([names[renames[0][0]].as_py()]),
            new=Quote([names[renames[0][1]].as_py()]),
        )
        found = found.described(note)
    comes_last = np.any([flagged_in(side, is_dull) for side in found.sides], axis=0)
    # Of one difference as two groups see it, the rise is the easier to read.
    fell = found["confidence"] < found["other_confidence"]
    by_name = [ordering.sort_key(found, name) for name in found.side_names]
    return found.take(ordering.stable_order([comes_last, -importance, fell, *by_name]))


def _recoded(found: Differences) -> Differences:
    """From the data's codes to a result's, which ascend with the names."""
    used = np.unique(np.concatenate([side.items for side in found.sides]))
    names = found.origin.names.take(from_numpy(used))
    code_of = np.full(len(found.origin.names), -1, np.int32)
    code_of[used] = recode(names, ascending := names.sort())
    sides = [sorted_rows(side, code_of) for side in found.sides]
    return found.assemble(replace(found.origin, names=ascending), sides, found.tallies, found.extra)
