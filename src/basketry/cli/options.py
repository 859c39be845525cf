"""The library's options as those of a command."""

import inspect
from dataclasses import fields, replace
from types import NoneType
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from basketry.options.declaration import Chosen, Option, Options

if TYPE_CHECKING:
    import pyarrow as pa

_TYPED = {"FLOAT": float, "INTEGER": int, "N": int}


def parameters_of(kind: type[Options]) -> list[inspect.Parameter]:
    """One for each option that commands have. None means that it was not typed."""
    declared = kind.declarations()
    return [
        _parameter(one.name, one.type, one.default, declared[one.name])
        for one in fields(kind)
        if one.name in declared and declared[one.name].group
    ]


def _parameter(name: str, annotation: Any, default: object, option: Option) -> inspect.Parameter:
    types = [one for one in get_args(annotation) or [annotation] if one is not NoneType]
    metavar, flags = (option.metavar or "").removesuffix("..."), option.flags
    kind = _TYPED.get(metavar, str) if metavar else types[0]
    is_repeated = (option.metavar or "").endswith("...")
    if kind is bool and not flags and default is not True:
        flags = ("--" + name.replace("_", "-"),)
    words = f"{option.help} Repeatable." if is_repeated else option.help
    place: Any = {"rich_help_panel": option.group, "hidden": not option.help}
    shown = typer.Option(*flags, help=words, metavar=metavar or None, **place)
    typed: Any = list[kind] if is_repeated else kind  # type: ignore[valid-type]
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[typed | None, shown],
    )


def options_from(kind: type[Options], typed: dict[str, Any]) -> Options:
    """Takes its values out of `typed`. The library's defaults apply to the rest."""
    declared = {name: one for name, one in kind.declarations().items() if one.group}
    values = {name: value for name in declared if (value := typed.pop(name)) not in (None, [])}
    return kind(**{name: (declared[name].parse or _same)(one) for name, one in values.items()})


def _same(value: Any) -> Any:
    return value


def with_items_of(names: "pa.Array", options: Chosen) -> Chosen:
    return replace(options, **typed_items(names, options))


def typed_items(names: "pa.Array", options: Options) -> dict[str, Any]:
    """Everything typed is text, but the data's items may be integers or bytes."""
    typed = {
        name: getattr(options, name)
        for name, one in options.declarations().items()
        if one.metavar == "ITEM..."
    }
    return as_items(names, **typed)


def as_items(names: "pa.Array", **typed: list[str] | None) -> dict[str, Any]:
    def as_item(text: str) -> object:
        if names.type == "int64" and text.strip().removeprefix("-").isdecimal():
            return int(text)
        return text.encode(errors="surrogateescape") if names.type == "binary" else text

    return {name: list(map(as_item, texts)) for name, texts in typed.items() if texts}
