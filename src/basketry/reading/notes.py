"""What a reader has to say about a source, gathered from all its chunks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from threading import Lock

from basketry.common.errors import counted
from basketry.common.notes import Note, Quote


def set_aside(what: str, texts: Iterable[str]) -> Note:
    return Note(f"Set aside {what} $texts.", texts=Quote(list(texts), is_private=True))


def naming(fact: str, *names: object, most: int = 3) -> Note:
    """A fact in which `$name` stands for these columns or values of the source."""
    return Note(fact, name=Quote(list(names), most))


class Notes:
    def __init__(self) -> None:
        self._sentences: list[str] = []
        self._dropped: Counter[tuple[str, str]] = Counter()
        self._lock = Lock()

    def __iter__(self) -> Iterator[str]:
        yield from dict.fromkeys(self._sentences)
        for (noun, reason), number in sorted(self._dropped.items()):
            if number:
                yield Note(f"Dropped {counted(number, noun)} $reason.", reason=reason)

    def add(self, sentence: str) -> None:
        self._sentences.append(sentence)

    def clear(self) -> None:
        self._sentences.clear()
        self._dropped.clear()

    def dropped(self, number: int, noun: str, reason: str) -> None:
        """Add to a total, such as that of lines "with no item"."""
        with self._lock:
            self._dropped[noun, reason] += number
