"""What the writers need of a result."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Protocol

import pyarrow as pa

from basketry.patterns.origin import Origin
from basketry.results.display.summary import Summary


class Batch(Protocol):
    noun: ClassVar[tuple[str, str]]

    @property
    def origin(self) -> Origin: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Any]: ...
    def to_arrow(self) -> pa.Table: ...
    def summarized(self, rows: int, *, to_pass_on: bool = False) -> Summary: ...


Batches = Iterable[Batch]
