"""What a reader has to say about a source, gathered from all its chunks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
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

    def dropped(self, number: int, noun: str, reason: str) -> None:
        """Add to a total, such as that of lines "with no item"."""
        with self._lock:
            self._dropped[noun, reason] += number


def quoted(things: Iterable[object], most: int = 3) -> str:
    """The first few things, each as a short literal so that no control character gets out."""
    shown = [repr(thing) for thing in islice(things, most + 1)]
    shown = [text if len(text) <= 60 else f"{text[:56]}...{text[-1]}" for text in shown]
    return ", ".join([*shown[:most], "..."] if len(shown) > most else shown)
