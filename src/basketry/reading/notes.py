"""What a reader has to say about a source, gathered from all its chunks."""

from collections import Counter
from collections.abc import Iterator
from threading import Lock

from basketry.common.errors import counted


class Notes:
    def __init__(self) -> None:
        self._sentences: list[str] = []
        self._dropped: Counter[tuple[str, str]] = Counter()
        self._lock = Lock()

    def __iter__(self) -> Iterator[str]:
        yield from dict.fromkeys(self._sentences)
        for (noun, reason), number in sorted(self._dropped.items()):
            if number:
                yield f"Dropped {counted(number, noun)} {reason}."

    def add(self, sentence: str) -> None:
        self._sentences.append(sentence)

    def clear(self) -> None:
        self._sentences.clear()
        self._dropped.clear()

    def dropped(self, number: int, noun: str, reason: str) -> None:
        """Add to a total, such as that of lines "with no item"."""
        with self._lock:
            self._dropped[noun, reason] += number
