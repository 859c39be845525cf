"""The options of `substitutes`."""

from collections.abc import Sequence
from dataclasses import dataclass

from basketry.common.checks import whole_number
from basketry.options.declaration import Options, declared
from basketry.options.mining import DEFAULT_TOP, SHAPE, THRESHOLDS, least_count


@dataclass(frozen=True, kw_only=True)
class SubstituteOptions(Options):
    within: str | None = declared(
        "A level of the categories. Both items must be in the same one.", SHAPE, metavar="LEVEL"
    )
    given: str | Sequence[str] | None = declared(
        "Attributes to allow for beside basket size, such as month. None allows for nothing.",
        SHAPE,
        "size",
        metavar="NAME...",
        parse=lambda names: None if names == ["none"] else names,
    )
    top: int | None = declared(
        "The most pairs to list, 1,000 by default.", THRESHOLDS, DEFAULT_TOP, check=whole_number
    )
    min_count: int | None = declared(
        "The least number of transactions that each item is in.", THRESHOLDS, check=least_count
    )
