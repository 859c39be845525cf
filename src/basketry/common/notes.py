"""Notes that quote a source, and what they become when a result is passed on."""

from collections.abc import Iterable

from basketry.common.errors import quoted


class _Quoting(str):
    unquoted: str


def quoting(sentence: str, things: Iterable[object]) -> str:
    """A note that ends by quoting text which is no part of any result, such as a file's title."""
    note = _Quoting(f"{sentence} {quoted(things)}.")
    note.unquoted = f"{sentence}."
    return note


def discreet(note: str) -> str:
    """The note as a saved file or a report may show it."""
    return note.unquoted if isinstance(note, _Quoting) else note
