"""The options of `track`, and of a tracker's methods."""

from dataclasses import dataclass
from typing import Any

from basketry.common.errors import InputError, option
from basketry.options.declaration import declared
from basketry.options.mining import (
    ItemsetOptions,
    MaxLength,
    ResourceOptions,
    RuleOptions,
    Support,
)
from basketry.options.reading import DATA, ReadOptions


@dataclass(frozen=True, kw_only=True)
class IntakeOptions(ReadOptions, ResourceOptions):
    scan: bool = declared("Keep files on disk, if they would not fit in memory.", DATA, False)


@dataclass(frozen=True, kw_only=True)
class TrackOptions(IntakeOptions, MaxLength, Support):
    pass


@dataclass(frozen=True, kw_only=True)
class UpdateOptions(IntakeOptions):
    again: bool = declared("Take data that was added or removed already.", "Options", False)


def _needing_transactions(default: str | None = None) -> Any:
    """In place of a miner's option. Commands do not offer it."""

    def check(name: str, value: object) -> object:
        if value != default:
            raise InputError(f"{option(name)} needs the transactions, which a tracker lacks.")
        return value

    return declared("", None, default, check=check)


@dataclass(frozen=True, kw_only=True)
class TrackedItemsetOptions(ItemsetOptions):
    algorithm: str = _needing_transactions("auto")
    level: None = _needing_transactions()
    trace: None = _needing_transactions()


@dataclass(frozen=True, kw_only=True)
class TrackedRuleOptions(RuleOptions):
    algorithm: str = _needing_transactions("auto")
    level: None = _needing_transactions()
    across: None = _needing_transactions()
    support_of: str = _needing_transactions("rule")
