"""The options of utility mining."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from basketry.common.checks import number
from basketry.common.errors import InputError, option
from basketry.options.declaration import declared
from basketry.options.mining import THRESHOLDS, MaxLength, ResourceOptions, Top, least_count


def _amount(name: str, value: Any) -> float:
    if not 0 <= (amount := number(name, value)) < float("inf"):
        raise InputError(f"{option(name)} is an amount from 0, not {amount!r}.")
    return amount


@dataclass(frozen=True, kw_only=True)
class UtilityOptions(ResourceOptions, MaxLength, Top):
    min_utility: float | None = declared("The least utility.", THRESHOLDS, check=_amount)
    min_count: int | None = declared(
        "The least number of transactions. 2 rules out one-off orders.",
        THRESHOLDS,
        check=least_count,
    )
    item_weights: Mapping[Any, float] | None = declared(
        "Each item's value per unit, such as its margin, in place of the price.", None
    )
