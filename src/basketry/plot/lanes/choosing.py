"""Which rows get a lane."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from basketry.common.checks import whole_number
from basketry.judging.fees import holding_fees
from basketry.plot.parts.ranking import Ranking, Sides, rank
from basketry.results.patterns import Patterns

_Kind = TypeVar("_Kind", bound=Patterns)
_CANDIDATES = 10_000


class Thinning(NamedTuple):
    repeats: Callable[[Sides, Sides], bool]
    """Whether a row says much the same as a better one."""
    remark: str


def _extends(rule: Sides, better: Sides) -> bool:
    return rule[1] == better[1] and len(rule[0]) > len(better[0]) and {*rule[0]} >= {*better[0]}


def _shares_two(bundle: Sides, better: Sides) -> bool:
    return len({*bundle[0]} & {*better[0]}) > 1


LONGER_RULES = Thinning(_extends, "Rules that only add items to a better one are skipped.")
LIKE_BUNDLES = Thinning(_shares_two, "Those that share two items with a better one are skipped.")


def without_fees(result: _Kind) -> tuple[_Kind, str]:
    """The rows with no fee, unless there are none, and a remark on the others."""
    if not 0 < (fees := holding_fees(result)).sum() < len(result):
        return result, ""
    return result.where(~fees), f"Left out {fees.sum():,} with a fee such as postage."


def best_rows(
    result: Patterns, by: str | None, top: int, thinning: Thinning | None
) -> tuple[Ranking, str]:
    """The best rows, and remarks on those that were passed over."""
    top = whole_number("top", top)
    result, remark = without_fees(result)
    if thinning is None:
        return rank(result, by, top), remark
    ranking = rank(result, by, max(top, _CANDIDATES))
    kept: list[int] = []
    for row, sides in enumerate(ranking.sides):
        if len(kept) == top:
            break
        if not any(thinning.repeats(sides, ranking.sides[better]) for better in kept):
            kept.append(row)
    if kept != list(range(min(top, len(result)))):
        remark = f"{remark} {thinning.remark}"
    return Ranking(ranking.rows.take(np.array(kept, np.int64)), ranking.by, ranking.total), remark
