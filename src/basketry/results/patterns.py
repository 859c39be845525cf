"""What users can do with both itemsets and rules."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import pyarrow as pa
from numpy.typing import ArrayLike

from basketry.common.errors import counted
from basketry.judging.fees import FEES, FeeTally
from basketry.kernels.arrays import Flags
from basketry.options.mining import Items
from basketry.patterns import ordering, selection
from basketry.patterns.sequences import SequenceRuleTable, SequenceTable
from basketry.patterns.tables import PatternTable
from basketry.results.display.preview import Preview
from basketry.results.listings import Matches
from basketry.results.loadable import Loadable
from basketry.results.sequences.display import ordered_preview

_ORDERED = (SequenceTable, SequenceRuleTable)


class Patterns(PatternTable, Loadable):
    tie_breaker: ClassVar[str]
    """Ranks rows that are equal in a measure, and equally long."""
    shown_too: ClassVar[str]
    """A column that pages add to the usual ones."""
    coloured_by: ClassVar[str]

    @property
    @abstractmethod
    def usual_order(self) -> str:
        """What ranks the rows wherever only the best are shown, unless the user says."""

    def ties_items(self) -> Flags:
        """Which rows say that some items go together."""
        return self["length"] > 1

    @classmethod
    def rebuilt(cls, description: Mapping[str, Any], table: pa.Table) -> Self:
        from basketry.results.files.loading import rebuilt_patterns
        from basketry.results.files.sequences import rebuilt_sequences

        rebuild = rebuilt_sequences if issubclass(cls, _ORDERED) else rebuilt_patterns
        return rebuild(cls, description, table)

    @property
    def is_ordered(self) -> bool:
        """Whether the rows are about sequences, in which order matters."""
        return isinstance(self, _ORDERED)

    def preview(self, rows: int) -> Preview:
        if self.is_ordered:
            return ordered_preview(self.head(rows), len(self))
        return super().preview(rows)

    def notes_on_all(self) -> list[str]:
        """The note on fees is made only now, so that it holds for just these rows."""
        notes = [note for note in self.origin.all_notes if getattr(note, "fact", "") != FEES]
        if len(self) and (holding := (tally := FeeTally(self.origin)).add(self)):
            notes.append(tally.note(f"{holding:,} of {counted(len(self), *self.noun)}"))
        return notes

    def narrowed(self, kept: Flags, step: str, advice: str = "") -> Self:
        """The flagged rows, with a note on the step that chose them."""
        return self.where(kept).described(self.kept(kept, step, advice))

    def sort(self, *by: str, descending: bool | None = None) -> Self:
        """The rows in order of columns, measures or `length`. Ties keep their order.

        Unless `descending` says otherwise the best come first: high values, but low p-values,
        and sets in alphabetical order. Undefined values always come last.
        """
        return self.take(ordering.order(self, by, descending))

    def filter(
        self,
        mask: ArrayLike | None = None,
        *,
        contains: Items | None = None,
        antecedent_has: Items | None = None,
        consequent_has: Items | None = None,
        **bounds: float | None,
    ) -> Self:
        """The rows that meet every condition.

        Args:
            mask: One boolean for each row.
            contains: An item, or several, that a row must all hold, on either side.
            antecedent_has: The same for a rule's antecedent.
            consequent_has: The same for a rule's consequent.
            **bounds: Inclusive limits on a column, a measure or `length`, such as `min_lift=2`.
        """
        sides = {"antecedent_has": antecedent_has, "consequent_has": consequent_has}
        return self.narrowed(*selection.select(self, mask, {"contains": contains} | sides | bounds))

    def matches(self, data: Any, *, max_memory: int | str | None = None) -> Matches:
        """Every transaction that holds each set, or each rule's antecedent, row after row.

        For sequential patterns, it is every sequence.
        """
        from basketry.results.matches import matches
        from basketry.results.sequences.matches import matches as sequence_matches

        return (sequence_matches if self.is_ordered else matches)(self, data, max_memory)
