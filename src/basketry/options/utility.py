"""The options of utility mining."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from basketry.common.checks import number, whole_number
from basketry.common.errors import InputError, option
from basketry.options.declaration import declared
from basketry.options.mining import (
    SHAPE,
    THRESHOLDS,
    Items,
    MaxLength,
    ResourceOptions,
    Top,
    declared_items,
    least_count,
)


def _amount(name: str, value: Any) -> float:
    if not 0 <= (amount := number(name, value)) < float("inf"):
        raise InputError(f"{option(name)} is an amount from 0, not {amount!r}.")
    return amount


@dataclass(frozen=True, kw_only=True)
class UtilityOptions(ResourceOptions, MaxLength, Top):
    min_utility: float | None = declared(
        "The least utility. Without it, the best bundles are found.", THRESHOLDS, check=_amount
    )
    min_count: int | None = declared(
        "The least number of transactions. With no least utility it is 5.",
        THRESHOLDS,
        check=least_count,
    )
    redundant: bool | None = declared(
        "Keep sets that are worth no more than one of their subsets. By default, only with a "
        "least utility.",
        THRESHOLDS,
        flags=("--redundant/--no-redundant",),
    )
    min_length: int | None = declared(
        "The fewest items in a set. With no least utility it is 2.", SHAPE, check=whole_number
    )
    include: Items | None = declared_items("Items that every set must hold.")
    exclude: Items | None = declared_items("Items to ignore, such as postage.")
    item_weights: Mapping[Any, float] | None = declared(
        "Each item's value per unit, such as its margin, in place of the price.", None
    )
