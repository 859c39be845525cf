"""How many itemsets each threshold would yield."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, TooManyResults, option
from basketry.common.limits import NEVER
from basketry.data import Dataset
from basketry.data.arrow import from_numpy
from basketry.data.levels.hierarchy import level_of
from basketry.kernels.arrays import Counts
from basketry.mining.eclat.count_by_length import count_by_length
from basketry.mining.framework.resources import Resources, at_hand
from basketry.mining.framework.scope import Scope
from basketry.mining.framework.thresholds import least_count
from basketry.options.declaration import takes
from basketry.options.mining import SurveyOptions
from basketry.results.listings import Survey

MAX_THRESHOLDS = 1000
_LADDER = (
    *(n / 10 for n in range(9, 2, -1)),
    *(m / 10**e for e in range(1, 16) for m in (2, 1, 0.5)),
)
_ENOUGH = 1_000_000


@takes(SurveyOptions)
def survey(data: Any, options: SurveyOptions) -> Survey:
    """Count the frequent sets of each length at several thresholds, without listing any.

    One search serves all thresholds. With none given, they go down from the commonest item until a
    million sets are frequent.
    """
    data, resources = at_hand(data, options), Resources.of(options)
    longest = options.max_length or NEVER
    shares = _thresholds(data.total, options.min_supports, options.min_counts)
    if shares is None:
        shares, sets = _descend(data, longest, resources)
    else:
        sets = _count(data, list(shares), longest, resources)
    lengths = np.maximum(np.count_nonzero(sets, axis=1), 1)
    level, length = np.nonzero(np.arange(sets.shape[1]) < lengths[:, None])
    columns = {
        "min_count": np.array(list(shares), np.int64)[level],
        "min_support": np.array(list(shares.values()))[level],
        "length": length + 1,
        "itemsets": sets[level, length],
    }
    table = pa.Table.from_arrays(list(map(from_numpy, columns.values())), list(columns))
    origin = Scope.of(data, np.zeros(len(data.names), bool)).origin
    settings = {"max_length": options.max_length, "level": level_of(data.catalogue)}
    return Survey(replace(origin, settings=settings), table)


def _thresholds(total: int, supports: Any, counts: Any) -> dict[int, float] | None:
    """Each count with its share, highest first."""
    if supports is not None and counts is not None:
        raise InputError(f"Give {option('min_supports')} or {option('min_counts')}, not both.")
    if (given := counts if supports is None else supports) is None:
        return None
    if not 0 < len(given) <= MAX_THRESHOLDS:
        raise InputError(f"A survey takes 1 to {MAX_THRESHOLDS:,} thresholds, not {len(given):,}.")
    shares = {count: count / max(total, 1) for count in counts or ()}
    shares |= {least_count(share, total): share for share in supports or ()}
    return dict(sorted(shares.items(), reverse=True))


def _count(data: Dataset, counts: list[int], longest: int, resources: Resources) -> Counts:
    return count_by_length(Scope.of(data, data.counts >= min(counts)), counts, longest, resources)


def _descend(data: Dataset, longest: int, resources: Resources) -> tuple[dict[int, float], Counts]:
    """The next threshold can yield vastly more than the last, so each is searched in its turn."""
    commonest = max(int(data.counts.max(initial=0)), 1)
    ladder = {least_count(share, data.total): share for share in (1.0, *_LADDER)[::-1]}
    shares: dict[int, float] = {}
    rows: list[Counts] = []
    for count in sorted((count for count in ladder if count <= commonest), reverse=True):
        try:
            rows.append(_count(data, [count], longest, resources)[0])
        except TooManyResults:
            if not rows:
                raise
            break
        shares[count] = ladder[count]
        if rows[-1].sum() >= _ENOUGH:
            break
    return shares, np.array(rows)
