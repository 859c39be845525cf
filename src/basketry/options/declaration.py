"""How an option is declared, and how a function comes to take a class of them."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache, wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

Given = ParamSpec("Given")
Chosen = TypeVar("Chosen", bound="Options")
Outcome = TypeVar("Outcome")


class Option(NamedTuple):
    help: str
    group: str | None
    """The heading under which commands list it. With none, only the library has it."""
    check: Callable[[str, Any], Any] | None = None
    """Takes its name and a value other than None. It refuses that, or returns what it means."""
    metavar: str | None = None
    """On the command line, ITEM and COLUMN are what they say, and a trailing ... repeats."""
    parse: Callable[[Any], Any] | None = None
    """Turns what was typed into a value, where the type alone does not say how."""
    flags: tuple[str, ...] = ()
    """Its spellings on the command line, if not just its name with dashes."""


def declared(help: str, group: str | None, default: Any = None, **details: Any) -> Any:
    return field(default=default, metadata={"option": Option(help, group, **details)})


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each field of a subclass is `declared`. Making one checks its values."""

    def __post_init__(self) -> None:
        for name, option in self.declarations().items():
            if option.check and (value := getattr(self, name)) is not None:
                object.__setattr__(self, name, option.check(name, value))

    @classmethod
    @cache
    def declarations(cls) -> dict[str, Option]:
        """A subclass may narrow an option's type without declaring it again."""
        own = (one for kind in cls.__mro__[-2::-1] for one in fields(kind) if one.metadata)
        return {one.name: one.metadata["option"] for one in own}

    def chosen(self) -> dict[str, Any]:
        """The options that were not left at their defaults."""
        values = ((one, getattr(self, one.name)) for one in fields(self))
        return {one.name: value for one, value in values if value is not one.default}


def takes(
    kind: Callable[Given, Chosen],
) -> Callable[[Callable[[Any, Chosen], Outcome]], Callable[Concatenate[Any, Given], Outcome]]:
    """Let a function of data and `Options` be called with the options as keywords."""

    def spread(function: Callable[[Any, Chosen], Outcome]) -> Any:
        own, keywords = inspect.signature(function), inspect.signature(kind).parameters
        first = next(iter(own.parameters.values()))
        placed = [first.name, *(n for n, one in keywords.items() if one.kind != one.KEYWORD_ONLY)]

        @wraps(function)
        def call(*data: Any, **options: Any) -> Outcome:
            data += (options.pop(first.name),) if first.name in options else ()
            for name in options.keys() - keywords.keys():
                raise TypeError(
                    f"{function.__name__}() got an unexpected keyword argument {name!r}"
                )
            if not 1 <= len(data) <= len(placed):
                names = " and ".join(placed)
                raise TypeError(f"{function.__name__}() takes {names}, and then only keywords")
            return function(data[0], kind(*data[1:], **options))

        vars(call)["__signature__"] = own.replace(parameters=[first, *keywords.values()])
        call.__doc__ = inspect.cleandoc(function.__doc__ or "") + _described(kind)
        return call

    return spread


def _described(kind: Any) -> str:
    lines = (f"{name}: {option.help}" for name, option in kind.declarations().items())
    indents: Any = {"initial_indent": " " * 4, "subsequent_indent": " " * 8}
    return "\n\nKeyword Args:\n" + "\n".join(textwrap.fill(one, 96, **indents) for one in lines)
