"""One search for sequential patterns, whichever algorithm makes it."""

from dataclasses import dataclass
from functools import cached_property

from basketry.data.sequences.container import Sequences
from basketry.data.sequences.gaps import Gaps
from basketry.data.sequences.index import SequenceIndex
from basketry.kernels.arrays import Flags
from basketry.mining.framework.scope import Scope


@dataclass(frozen=True, eq=False)
class Plan:
    scope: Scope
    data: Sequences
    """Those of the scope's sequences that can hold a result."""
    gaps: Gaps
    kind: str
    min_count: int
    min_length: int
    max_length: int
    is_wanted: Flags
    """By token: whether a result may end in it."""

    @cached_property
    def index(self) -> SequenceIndex:
        return self._index_of(self.data)

    @cached_property
    def whole_index(self) -> SequenceIndex:
        """Of all the scope's sequences."""
        assert isinstance(self.scope.data, Sequences)
        return self._index_of(self.scope.data)

    def _index_of(self, data: Sequences) -> SequenceIndex:
        return SequenceIndex(data, self.scope.own_codes(), len(self.scope.names), self.gaps)
