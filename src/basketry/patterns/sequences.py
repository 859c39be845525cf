"""Sequential patterns and rules with their counts. A pattern is stored as a row of tokens."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import pyarrow as pa

from basketry.common.errors import InputError, series
from basketry.data.sequences.tokens import followed_by, items_of, nested_lists
from basketry.kernels.arrays import Rows
from basketry.measures.registry import Measure
from basketry.patterns.frames import coded_lists
from basketry.patterns.tables import RuleColumns, SetColumns


@dataclass(frozen=True, eq=False, repr=False)
class SequenceTable(SetColumns):
    noun = ("sequential pattern", "sequential patterns")
    side_names = ("sequence",)

    @cached_property
    def sides(self) -> tuple[Rows, ...]:
        return (items_of(self.sets),)

    @property
    def stored_sides(self) -> tuple[Rows, ...]:
        return (self.sets,)

    def side_column(self, side: int) -> pa.ChunkedArray:
        return nested_lists(self.sets, self.origin.names)


@dataclass(frozen=True, eq=False, repr=False)
class SequenceRuleTable(RuleColumns):
    """The antecedents are tokens, and each consequent is one code."""

    noun = ("sequence rule", "sequence rules")
    all_measures: ClassVar[tuple[str, ...]] = (
        *RuleColumns.usual_measures,
        *("leverage", "coverage", "prior", "interest", "conviction", "certainty", "laplace"),
        *("cosine", "kulczynski"),
    )
    """A sequence can hold both sides in the wrong order, so no measure may need the other cells."""

    @cached_property
    def sides(self) -> tuple[Rows, Rows]:
        return items_of(self.antecedents), self.consequents

    @property
    def stored_sides(self) -> tuple[Rows, ...]:
        return self.antecedents, self.consequents

    @property
    def wholes(self) -> Rows:
        """Each antecedent followed by its consequent."""
        return followed_by(self.antecedents, self.consequents.items)

    def side_column(self, side: int) -> pa.ChunkedArray:
        return (coded_lists if side else nested_lists)(self.stored_sides[side], self.origin.names)

    @classmethod
    def known_measure(cls, name: str) -> Measure:
        if (measure := super().known_measure(name)).name not in cls.all_measures:
            raise InputError(
                f"{measure.name} is for rules in which order plays no part. Sequence rules have "
                f"{series(cls.all_measures, 'and')}."
            )
        return measure
