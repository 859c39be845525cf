"""Every refusal, and the wording that refusals share."""

import difflib
import json
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextvars import ContextVar
from itertools import islice
from typing import Any, ClassVar

# Controls, line breaks, and the marks that reverse the direction of the text around them.
_UNSAFE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
_UNSAFE_DIRECTIONS = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


class BasketryError(Exception):
    """Basketry refused a job. The message names the cause and the way out."""


class InputError(BasketryError, ValueError):
    """The data or an option cannot be used as given.

    Attributes:
        suggestion: Options to merge into the failed call, which were tried on a sample, or None.
    """

    def __init__(self, message: str = "", suggestion: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.suggestion = suggestion


class TooManyResults(BasketryError):
    """The result would not fit in `max_memory`.

    Attributes:
        min_count: A threshold at which it does fit, if one was found.
    """

    def __init__(self, message: str, min_count: int | None = None) -> None:
        super().__init__(message)
        self.min_count = min_count


class Wording:
    """How Python's users are spoken to. Other interfaces have their own subclass."""

    phrases: ClassVar[Mapping[str, str]] = {
        "as_data": "as data=",
        "evaluate_call": "evaluate()",
        "documents_call": "read_documents()",
        "sequences_call": "read_sequences()",
        "baskets_call": "read()",
        "scan_instead": "Use scan in place of read",
        "give_several": "give a list",
        "report_call": ", through basketry.report()",
    }

    def option(self, name: str) -> str:
        return name

    def call(self, options: Mapping[str, object]) -> str:
        return ", ".join(f"{name}={value!r}" for name, value in options.items())

    def quote(self, things: Iterable[object], most: int) -> str:
        return quoted(things, most)


wording: ContextVar[Wording] = ContextVar("wording", default=Wording())  # noqa: B039
"""That of the interface which is running."""


def option(name: str) -> str:
    """An option's name as the user would type it: `min_count` or `--min-count`."""
    return wording.get().option(name)


def spell(**options: object) -> str:
    """Options with their values as the user would type them: `top=5` or `--top 5`."""
    return wording.get().call(options)


def phrase(name: str) -> str:
    return wording.get().phrases[name]


def printable(text: str) -> str:
    """The text with an escape in place of each character that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1]
        if unicodedata.category(char) in _UNSAFE_CATEGORIES
        or unicodedata.bidirectional(char) in _UNSAFE_DIRECTIONS
        else char
        for char in text
    )


def label(item: object) -> str:
    """An item as it stands in a list: in quotes, if it would otherwise read as several."""
    text = item.decode(errors="backslashreplace") if isinstance(item, bytes) else str(item)
    return json.dumps(text, ensure_ascii=False) if "," in text or text[:1] == '"' else text


def counted(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def series(words: Sequence[str], conjunction: str) -> str:
    """Words as a sentence lists them: a, b or c."""
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def quoted(things: Iterable[object], most: int = 3) -> str:
    """The first few things, each as a short literal so that no control character gets out."""
    shown = [repr(thing) for thing in islice(things, most + 1)]
    shown = [text if len(text) <= 60 else f"{text[:56]}...{text[-1]}" for text in shown]
    return ", ".join([*shown[:most], "..."] if len(shown) > most else shown)


def nearest(name: object, known: Iterable[object]) -> list[object]:
    """The few known names that this one may be meant for."""
    by_folded = {str(one).casefold(): one for one in known}
    typed = str(name).casefold()
    if typed in by_folded:
        return [by_folded[typed]]
    found = difflib.get_close_matches(typed, by_folded, n=3)
    found += [folded for folded in by_folded if typed in folded and folded not in found][:2]
    return [by_folded[folded] for folded in found]


def unknown(what: str, name: object, known: Iterable[object]) -> InputError:
    """The error for a misspelt item, column, measure or choice, with the nearest names."""
    by_folded = {str(one).casefold(): one for one in known}
    typed = str(name).casefold()
    message = f"There is no {what} {name!r}."
    if typed not in by_folded and all(part.strip() in by_folded for part in typed.split(",")):
        return InputError(f"{message} For several, {phrase('give_several')}.")
    if near := nearest(name, by_folded.values()):
        message += f" Did you mean {' or '.join(map(repr, near))}?"
    elif 0 < len(by_folded) <= 12:
        message += f" Choose from {', '.join(map(repr, by_folded.values()))}."
    return InputError(message)
