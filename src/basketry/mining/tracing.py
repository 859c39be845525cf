"""Telling how Apriori goes, level by level: every set for a small input, and counts otherwise."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from basketry.kernels.arrays import ItemCodes
from basketry.mining.plans import Scope

if TYPE_CHECKING:
    from basketry.mining.levelwise import Level

MAX_ITEMS_IN_FULL = 10


class Tracer:
    def __init__(self, write: Callable[[str], None], scope: Scope, code_of: ItemCodes) -> None:
        self._write, self._scope, self._code_of = write, scope, code_of
        self.is_full = len(scope.data.names) <= MAX_ITEMS_IN_FULL

    def single_items(self, min_count: int) -> None:
        data = self._scope.data
        self._headline(1, len(data.names), len(data.names), len(self._code_of))
        if self.is_full:
            kept = self._scope.codes[self._code_of].tolist()
            for name, count, code in sorted(
                zip(
                    data.names.to_pylist(),
                    data.counts.tolist(),
                    range(len(data.names)),
                    strict=True,
                )
            ):
                if code in kept or count < min_count:
                    self._counted([name], count, min_count)

    def level(
        self,
        joined: int,
        candidates: int,
        pruned: Sequence[ItemCodes],
        counted: Sequence["Level"],
        min_count: int,
    ) -> None:
        kept = sum(int((batch.counts >= min_count).sum()) for batch in counted)
        self._headline(counted[0].sets.shape[1], joined, candidates, kept)
        if self.is_full:
            for names in sorted(self._names(ranks) for batch in pruned for ranks in batch):
                self._write(f"  pruned   {_braces(names)}: a subset is infrequent")
            rows = [(self._names(s), int(n)) for b in counted for s, n in zip(*b, strict=True)]
            for names, count in sorted(rows):
                self._counted(names, count, min_count)

    def _headline(self, length: int, joined: int, candidates: int, kept: int) -> None:
        self._write(
            f"Level {length}: candidates {joined:,}, pruned {joined - candidates:,}, "
            f"counted {candidates:,}, kept {kept:,}"
        )

    def _counted(self, names: Iterable[object], count: int, min_count: int) -> None:
        self._write(f"  {'kept' if count >= min_count else 'too rare':8} {_braces(names)}: {count}")

    def _names(self, ranks: ItemCodes) -> list[str]:
        return [self._scope.names[code].as_py() for code in sorted(self._code_of[ranks].tolist())]


def _braces(names: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, names)) + "}"
