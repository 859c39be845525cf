"""Every refusal, and the wording that refusals share."""

import difflib
import shlex
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from itertools import islice
from typing import Any

on_command_line: ContextVar[bool] = ContextVar("on_command_line", default=False)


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


def option(name: str) -> str:
    """An option's name as the user would type it: `min_count` or `--min-count`."""
    return "--" + name.replace("_", "-") if on_command_line.get() else name


def spell(**options: object) -> str:
    """Options with their values as the user would type them: `top=5` or `--top 5`."""
    if not on_command_line.get():
        return ", ".join(f"{name}={value!r}" for name, value in options.items())
    words = []
    for name, value in options.items():
        for one in value if isinstance(value, list) else [value]:
            if isinstance(one, bool):
                words.append(option(name if one else f"no_{name}"))
            else:
                words.append(f"{option(name)} {shlex.quote(str(one))}")
    return " ".join(words)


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
        how = "repeat the option for each" if on_command_line.get() else "give a list"
        return InputError(f"{message} For several, {how}.")
    if near := nearest(name, by_folded.values()):
        message += f" Did you mean {' or '.join(map(repr, near))}?"
    elif 0 < len(by_folded) <= 12:
        message += f" Choose from {', '.join(map(repr, by_folded.values()))}."
    return InputError(message)
