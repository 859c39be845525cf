"""What a set must meet, in words, and how little must be eased to find one."""

from collections.abc import Callable
from typing import Any, NamedTuple

from basketry.common.errors import series
from basketry.common.notes import Note
from basketry.mining.framework import advice
from basketry.results import Itemsets


class Conditions(NamedTuple):
    """By the names of their options. An empty result's advice keeps the earlier ones if it can."""

    min_length: int
    redundant: bool
    min_count: int
    min_utility: float

    def in_force(self) -> dict[str, str]:
        """Those that rule out anything, each as what a set does."""
        words = {
            "min_length": f"has {self.min_length:,} items or more",
            "redundant": "is worth more than each of its subsets",
            "min_count": f"occurs in {self.min_count:,} transactions or more",
            "min_utility": "brings in that much",
        }
        return {name: words[name] for name in _differing(self, LOOSEST)}


LOOSEST = Conditions(min_length=1, redundant=True, min_count=1, min_utility=0.0)


def why_none(
    asked: Conditions, found: Itemsets, best: Callable[[Conditions], Itemsets | None]
) -> Note:
    """`found` meets the loosest conditions, and `best` tries others or gives up with None."""
    eased, found = LOOSEST, best(LOOSEST) or found
    for name in asked.in_force():
        tried = eased._replace(**{name: getattr(asked, name)})
        if tried != asked and (better := best(tried)):
            eased, found = tried, better
    changes = _differing(eased, asked)
    if "min_count" in changes:
        too_high = asked.min_count
        while (count := (int(found.counts[0]) + too_high + 1) // 2) < too_high:
            if (better := best(eased._replace(min_count=count))) is None:
                break
            found, too_high = (better, too_high) if better else (found, count)
    (row,) = found
    met = {"min_length": len(row.items), "min_count": row.count, "min_utility": row.utility}
    hint = {
        name: min(met[name], getattr(asked, name)) if name in met else value
        for name, value in changes.items()
    }
    words = asked.in_force()
    others = " that meets the other conditions" * (len(changes) < len(words))
    fact = f"No set{others} {series([words[name] for name in changes], 'and')}: $hint."
    return Note(fact, hint=advice.gives_something(**hint))


def _differing(these: Conditions, others: Conditions) -> dict[str, Any]:
    pairs = zip(these._asdict().items(), others, strict=True)
    return {name: value for (name, value), other in pairs if value != other}
