"""What a reader or a miner has to say, as values that each interface puts into its own words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from string import Template
from typing import Any, Self

from basketry.common.errors import Wording, wording


@dataclass(frozen=True)
class Quote:
    """Text or items of the user's. `is_private` marks what no result holds, such as a title."""

    things: list[Any]
    most: int = 3
    is_private: bool = False


class Call(dict[str, Any]):
    """Options with their values."""


class Note(str):
    """A fact, and any advice. As a string it is worded for Python.

    In both, `$name` stands for that term, or else for the option or phrase of that name. A user's
    text is only ever in a `Quote` or a `Call`, so that a page can tell what it gives away.
    """

    fact: str
    advice: str
    terms: Mapping[str, "Quote | Call | str"]

    def __new__(cls, fact: str, advice: str = "", /, **terms: "Quote | Call | str") -> Self:
        note = super().__new__(cls, _filled(f"{fact} {advice}", terms, Wording()))
        note.fact, note.advice, note.terms = fact, advice, terms
        return note

    def __getnewargs_ex__(self) -> tuple[tuple[str, str], dict[str, Any]]:
        return (self.fact, self.advice), dict(self.terms)


def worded(note: str, by: Wording | None = None, *, with_advice: bool = True) -> str:
    """By default, in the words of the interface that is running. A plain string has no terms."""
    if not isinstance(note, Note):
        return note
    return _filled(f"{note.fact} {note.advice * with_advice}", note.terms, by or wording.get())


def joined(notes: Iterable[str], between: str = " ") -> Note:
    terms = {f"part{at}": note for at, note in enumerate(notes)}
    return Note(between.join(f"${{{name}}}" for name in terms), **terms)


def discreet(note: str) -> str:
    """The note as it may be passed on with a result."""
    if not isinstance(note, Note):
        return note
    private = {name for name, term in note.terms.items() if getattr(term, "is_private", False)}
    terms = {name: "[…]" if name in private else term for name, term in note.terms.items()}
    return Note(note.fact, note.advice, **terms)


def _filled(text: str, terms: Mapping[str, "Quote | Call | str"], by: Wording) -> str:
    def words_for(name: str) -> str:
        match terms.get(name):
            case None:
                return by.phrases.get(name) or by.option(name)
            case Quote(things, most):
                return by.quote(things, most)
            case Call() as options:
                return by.call(options)
            case part:
                return worded(part, by)

    template = Template(text)
    words = {name: words_for(name) for name in template.get_identifiers()}
    return template.safe_substitute(words).strip()
