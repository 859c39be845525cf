"""What a result remembers of the run that made it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

import pyarrow as pa

from basketry.common.checks import several
from basketry.common.notes import discreet
from basketry.data import Dataset
from basketry.data.catalogue import ItemColumns
from basketry.data.fees import Suspects, fees_and_placeholders, look_like_terms
from basketry.data.vocabulary import Item
from basketry.kernels.arrays import Floats, Rows

_BEST_SELLERS, LEAST_SALES = 200, 5


class SizeCheck(NamedTuple):
    """What stands in for the data when loaded rules are compared among baskets of like size."""

    rules: Rows
    moments: Floats | None
    """The mean and the variance of each one's count, or None if size is to be left out."""


@dataclass(frozen=True, eq=False)
class Origin:
    """Shared by all batches of one result, and by whatever is filtered from it."""

    names: pa.Array
    """The item of each code in the result, ascending. Items too rare to matter are left out."""
    transactions: int
    """The denominator of every support."""
    distinct_items: int
    """How many items the data held, frequent or not."""
    settings: Mapping[str, object] = field(default_factory=dict)
    """The options in force, defaults included, as values that JSON can hold."""
    notes: tuple[str, ...] = ()
    """Sentences for the summary: the limits that apply, or why the result is empty."""
    source: Dataset | None = None
    """The data, while it is at hand."""
    item_columns: ItemColumns = field(default_factory=ItemColumns)
    size_check: SizeCheck | None = None
    best_sellers: Mapping[Item, int] = field(default_factory=dict)
    """What `offerable_counts` gives once the data is gone."""
    unit: str = "transaction"
    """What `transactions` counts."""
    kept_values: Mapping[str, Any] = field(default_factory=dict)
    """What sequence rules need to recommend once the data is gone, as values that JSON can hold.

    It depends on the rows, so `SequenceRules.lasting_values()` makes it. A file stores that as it
    is, and `load` puts it here unread: it is checked when it is used.
    """

    had_terms: bool = True
    """What `has_terms` gives once the data is gone."""

    @property
    def has_terms(self) -> bool:
        """Whether the data may be documents, which the few names in a result cannot tell."""
        return self.had_terms if self.source is None else look_like_terms(self.source.names)

    def suspects(self, names: pa.Array | None = None) -> Suspects:
        """The fees and placeholders among the result's items, or among others of its data."""
        names = self.names if names is None else names
        return fees_and_placeholders(names, self.distinct_items * self.has_terms)

    def offerable_counts(self) -> dict[Item, int]:
        """The items that mining allowed as consequents, most frequent first."""
        counts = self.source.item_counts() if self.source else dict(self.best_sellers)
        allowed, barred = (self._listed(name) for name in ("consequent", "exclude"))
        return {
            k: n for k, n in counts.items() if k not in barred and (k in allowed or not allowed)
        }

    def _listed(self, setting: str) -> set[object]:
        items = several(self.settings.get(setting))
        names = self.source.names if self.source else self.names
        return set(self.item_columns.expanded(items, names)) if items else set()

    def lasting_best_sellers(self) -> dict[Item, int]:
        """Those that a result takes along. A rare item stays behind, as it may point to someone."""
        counts = islice(self.offerable_counts().items(), _BEST_SELLERS)
        return {item: count for item, count in counts if count >= LEAST_SALES}

    @property
    def all_notes(self) -> list[str]:
        """The reader's notes, then the result's own."""
        return list(dict.fromkeys([*(self.source.notes if self.source else ()), *self.notes]))

    @property
    def discreet_notes(self) -> list[str]:
        """The same for a result that is passed on, without the text that the reader set aside."""
        return list(dict.fromkeys(map(discreet, self.all_notes)))

    def without_source(self) -> "Origin":
        return replace(
            self,
            notes=tuple(self.discreet_notes),
            source=None,
            had_terms=self.has_terms,
            best_sellers=self.lasting_best_sellers(),
        )

    def __getstate__(self) -> dict[str, object]:
        """A pickled result is passed around like a saved one, so it leaves its data behind too."""
        return vars(self.without_source())

    def applied_to(self, data: Dataset, *notes: str, **settings: object) -> "Origin":
        """The origin of a table that comes from using this result on other data."""
        return Origin(
            self.names,
            data.total,
            len(data.names),
            settings,
            notes,
            data,
            self.item_columns,
            unit=data.unit,
        )
