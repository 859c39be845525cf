"""Telling how Apriori goes, level by level: every set for a small input, and counts otherwise."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from basketry.kernels.apriori import Level
from basketry.kernels.arrays import ItemCodes
from basketry.mining.framework.scope import Scope

MAX_ITEMS_IN_FULL = 10
_MAX_RARE_ITEMS_SHOWN = 30


class Tracer:
    def __init__(
        self, write: Callable[[str], None], scope: Scope, code_of: ItemCodes, min_count: int
    ) -> None:
        self._write, self._scope, self._code_of, self._min_count = write, scope, code_of, min_count
        is_small = len(scope.data.names) <= len(code_of) + _MAX_RARE_ITEMS_SHOWN
        self.is_full = is_small and len(code_of) <= MAX_ITEMS_IN_FULL

    def single_items(self) -> None:
        data, kept = self._scope.data, self._scope.codes[self._code_of]
        codes = np.concatenate([kept, np.flatnonzero(data.counts < self._min_count)])
        self._headline(1, 0, len(codes), len(kept))
        if self.is_full:
            self._counted(
                ([data.names[code].as_py()], data.counts[code]) for code in codes.tolist()
            )

    def level(
        self, counted: Sequence[Level], pruned: Sequence[ItemCodes], unlisted: int = 0
    ) -> None:
        """`unlisted` more candidates were counted, and found too rare."""
        counts = np.concatenate([batch.counts for batch in counted])
        length, kept = counted[0].sets.shape[1], int((counts >= self._min_count).sum())
        self._headline(length, sum(map(len, pruned)), len(counts) + unlisted, kept)
        if self.is_full:
            for names in sorted(self._names(ranks) for batch in pruned for ranks in batch):
                self._write(f"  pruned   {_braces(names)}: a subset is infrequent")
            sets = (self._names(ranks) for batch in counted for ranks in batch.sets)
            self._counted(zip(sets, counts, strict=True))

    def _headline(self, length: int, pruned: int, counted: int, kept: int) -> None:
        self._write(
            f"Level {length}: candidates {pruned + counted:,}, pruned {pruned:,}, "
            f"counted {counted:,}, kept {kept:,}"
        )

    def _counted(self, sets: Iterable[tuple[list[str], int]]) -> None:
        for names, count in sorted(sets):
            verdict = "kept" if count >= self._min_count else "too rare"
            self._write(f"  {verdict:8} {_braces(names)}: {count}")

    def _names(self, ranks: ItemCodes) -> list[str]:
        return [self._scope.names[code].as_py() for code in sorted(self._code_of[ranks].tolist())]


def _braces(names: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, names)) + "}"
