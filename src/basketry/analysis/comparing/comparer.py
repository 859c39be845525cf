"""The public function that compares."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from basketry.analysis.comparing.candidates import LONGEST, has_threshold
from basketry.analysis.comparing.novelty import no_items
from basketry.analysis.comparing.ranking import IMPORTANCE, ranked
from basketry.analysis.comparing.sides import Grouping, grouping_of
from basketry.analysis.comparing.sifting import Sieve
from basketry.common.errors import counted, series
from basketry.common.notes import Call, Note, Quote
from basketry.options.comparing import CompareOptions
from basketry.options.declaration import takes
from basketry.options.mining import ResourceOptions
from basketry.results.differences import Differences

_CAUSES = {
    "size": "basket size may explain",
    "customers": "rest on few customers' repeat orders",
    "simpler": "only follow their consequent or a simpler rule",
}


@takes(CompareOptions)
def compare(data: Any, options: CompareOptions) -> Differences:
    """Find the items and rules that differ significantly between groups, the most important first.

    `compare(data, by="store")` says how each group differs from the rest, and
    `compare(earlier, later)` how the second differs from the first. So `new` is what has appeared.

    Larger baskets on one side are no difference. An item that is merely more popular is one row,
    with an empty antecedent. Where customers are known, their repeat orders count for less.

    Thresholds choose what is tested: whatever meets them on either side.

    Args:
        data: What `read` gave, or anything that it takes without options. A scan is loaded.

    Raises:
        InputError: The data, an attribute, a group or an option cannot be used.
        TooManyResults: A side's rules would not fit.
    """
    grouping = grouping_of(data, options)
    sieve = Sieve(grouping, options)
    parts = [part for sides in grouping.sides() for part in sieve.differences(sides)]
    found = ranked(Differences.concat([*parts, _nothing(sieve)]))
    notes = [*grouping.notes(), *_notes(grouping, sieve, options, len(found))]
    unsaid = {"other", *ResourceOptions.declarations()}
    settings = {name: value for name, value in options.chosen().items() if name not in unsaid}
    origin = replace(found.origin, settings=settings, notes=(*notes, *found.origin.notes))
    return replace(found, origin=origin).head(options.top or len(found))


def _nothing(sieve: Sieve) -> Differences:
    types = {"group": object, "p": float, "change": object, IMPORTANCE: float}
    extra = {name: np.empty(0, kind) for name, kind in types.items()}
    return Differences.assemble(sieve.origin, [no_items(0)] * 2, [np.empty(0, np.int64)] * 4, extra)


def _notes(grouping: Grouping, sieve: Sieve, options: CompareOptions, rows: int) -> Iterator[str]:
    if len(grouping.labels) < 2:
        yield Note(
            f"There is nothing to compare: $what has {counted(len(grouping.labels), 'value')}.",
            what=Call(by=options.by),
        )
        return
    was_tested = len(sieve.too_small) < len(grouping.described)
    if small := sieve.too_small:
        yield Note(
            f"For {counted(len(small), 'group')} ($groups), one side has too few transactions for "
            "any difference to be significant.",
            "Compare larger groups." * (not was_tested),
            groups=Quote(small),
        )
    if not was_tested:
        return
    if not sieve.tested:
        yield "Nothing on either side meets the thresholds and limits. Ask for less."
    elif not rows:
        yield f"Nothing differs by more than chance could explain, at a level of {options.alpha}."
    yield from _limits(sieve, options)
    if causes := [
        f"{sieve.fallen[key]:,} that {why}" for key, why in _CAUSES.items() if sieve.fallen[key]
    ]:
        yield f"Left out {series(causes, 'and')}."
    if options.top and rows > options.top:
        yield f"These are the most important of {rows:,}."


def _limits(sieve: Sieve, options: CompareOptions) -> Iterator[Note]:
    if options.max_length == 1:
        return
    if not has_threshold(options):
        yield Note(
            f"Of the rules, the {sieve.search.strongest:,} strongest on each side were tested.",
            "Set $min_support to test every rule that meets it.",
        )
    elif not options.max_length:
        longest = sieve.search.stopped_at or max(LONGEST, options.min_length or 0)
        yield Note(f"Rules of up to {longest} items were tested.", "Change that with $max_length.")
