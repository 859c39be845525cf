"""What differs between groups of transactions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from basketry.common.checks import several
from basketry.common.errors import counted, unknown
from basketry.common.notes import Call, Note
from basketry.data.arrow import from_items, from_numpy
from basketry.data.rows import lengths_of
from basketry.data.vocabulary import type_of
from basketry.kernels.arrays import Counts, Floats, RowIds, Rows
from basketry.measures.contingency import ratio
from basketry.options.mining import Items
from basketry.patterns import ordering, selection
from basketry.patterns.frames import coded_lists
from basketry.patterns.origin import Origin
from basketry.results.display.preview import Preview, column_of
from basketry.results.patterns import Patterns

CHANGES = ("new", "gone", "stronger", "weaker")
_FIGURES = ("count", "antecedent_count", "confidence")
_COLUMNS = (
    *("group", "antecedent", "consequent"),
    *(side + name for side in ("", "other_") for name in _FIGURES),
    *("p", "change"),
)
_SHOWN = ("change", "antecedent", "consequent", "confidence", "other_confidence", "count", "p")


@dataclass(frozen=True, eq=False, repr=False)
class Differences(Patterns):
    """Items and rules, each with its counts in a `group` and on the other side, and its `change`.

    A row with an empty antecedent is about one item, and its confidence is that item's share.
    """

    origin: Origin
    antecedents: Rows
    consequents: Rows
    counts: Counts
    antecedent_counts: Counts
    other_counts: Counts
    other_antecedent_counts: Counts
    extra: Mapping[str, NDArray[Any]]

    noun = ("difference", "differences")
    side_names = ("antecedent", "consequent")
    tally_names = ("count", "antecedent_count", "other_count", "other_antecedent_count")
    label_names = ("group", "change")
    usual_measures = all_measures = ("confidence", "other_confidence")

    @property
    def sides(self) -> tuple[Rows, ...]:
        return self.antecedents, self.consequents

    @property
    def tallies(self) -> tuple[Counts, ...]:
        return self.counts, self.antecedent_counts, self.other_counts, self.other_antecedent_counts

    @property
    def usual_order(self) -> str:
        return "p"

    @property
    def numeric_names(self) -> list[str]:
        return [name for name in super().numeric_names if name not in self.label_names]

    def measure(self, name: str) -> Floats:
        side = name.removesuffix("confidence")
        return ratio(self[f"{side}count"], self[f"{side}antecedent_count"])

    def to_arrow(self) -> pa.Table:
        """An Arrow table, in which a set is a list of dictionary-coded items."""
        sides = dict(zip(self.side_names, self.sides, strict=True))

        def column(name: str) -> pa.Array | pa.ChunkedArray:
            if name in self.label_names:
                labels = self[name].tolist()
                return from_items(labels, type_of(next(iter(labels), "")))
            if name in sides:
                return coded_lists(sides[name], self.origin.names)
            return from_numpy(self[name])

        return pa.Table.from_arrays(list(map(column, _COLUMNS)), list(_COLUMNS))

    def sort(self, *by: str, descending: bool | None = None) -> Self:
        """The rows in order of columns or `length`. Ties keep their order.

        Unless `descending` says otherwise, high figures come first, but low values of `p`, and
        names in alphabetical order.
        """
        ranks = {name: np.unique(each, return_inverse=True)[1] for name, each in self.extra.items()}
        sign = -1 if descending is None else 1
        ranked = replace(self, extra={name: sign * each for name, each in ranks.items()})
        return self.take(ordering.order(ranked, by, descending))

    def filter(
        self,
        mask: ArrayLike | None = None,
        *,
        group: Any = None,
        change: Any = None,
        contains: Items | None = None,
        antecedent_has: Items | None = None,
        consequent_has: Items | None = None,
        **bounds: float | None,
    ) -> Self:
        """The rows that meet every condition.

        Args:
            mask: One boolean for each row.
            group: A group, or several of which any will do.
            change: The same for `new`, `gone`, `stronger` and `weaker`.
            contains: An item, or several, that a row must all hold, on either side.
            antecedent_has: The same for the antecedent.
            consequent_has: The same for the consequent.
            **bounds: Inclusive limits, such as `min_length=2`, which leaves out single items.
        """
        for name in bounds:
            if name[4:] in self.label_names:
                raise unknown("numeric column", name[4:], self.numeric_names)
        sides = {"antecedent_has": antecedent_has, "consequent_has": consequent_has}
        conditions = {"contains": contains} | sides | bounds
        kept = self
        if mask is not None or any(value is not None for value in conditions.values()):
            kept = self.narrowed(*selection.select(self, mask, conditions))
        for name, values in {"group": group, "change": change}.items():
            if values is not None:
                wanted = list(map(str, several(values)))
                self._check_labels(name, wanted)
                step = Note("Filtering by $how", how=Call({name: list(several(values))}))
                kept = kept.narrowed(np.isin(kept[name].astype(str), wanted), step)
        return kept

    def _check_labels(self, name: str, wanted: list[str]) -> None:
        """A group with no rows may well exist, so only a near miss is refused."""
        known = CHANGES if name == "change" else sorted(set(map(str, self[name])))
        folded = {one.casefold() for one in known}
        for value in wanted:
            if value not in known and (name == "change" or value.casefold() in folded):
                raise unknown(name, value, known)

    def size_in_words(self, rows: int) -> str:
        items = int((lengths_of(self.antecedents) == 0).sum())
        kinds = f" ({counted(items, 'item')}, {counted(rows - items, 'rule')})"
        return counted(rows, *self.noun) + kinds * (0 < rows == len(self))

    def preview(self, rows: int) -> Preview:
        shown = self._worth_a_line(rows)
        table = self.take(shown).to_arrow()
        columns = []
        for name in ("group", *_SHOWN) if len(set(self["group"])) > 1 else _SHOWN:
            like = name.removeprefix("other_")
            column = column_of(like, table[name].to_pylist(), is_label=name == "group")
            columns.append(column._replace(header=name))
        legend = []
        if not lengths_of(self.antecedents)[shown].all():
            legend.append("After (anything), confidence is the item's share.")
        if shown.max(initial=-1) >= len(shown):
            legend.append("Some rows that repeat the same items are skipped.")
        return Preview(columns, len(self) - len(shown), " ".join(legend))

    def _worth_a_line(self, rows: int) -> RowIds:
        """The first row for each set of items, and others only as far as there is room."""
        firsts: dict[frozenset[int], int] = {}
        repeats = []
        for row in range(len(self)):
            if len(firsts) == rows:
                break
            sides = [items[offsets[row] : offsets[row + 1]] for offsets, items in self.sides]
            if firsts.setdefault(frozenset(np.concatenate(sides).tolist()), row) != row:
                repeats.append(row)
        return np.sort(np.array([*firsts.values(), *repeats][:rows], np.int64))
