"""The options that the mining commands share."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    import pyarrow as pa

threshold = partial(typer.Option, rich_help_panel="Thresholds")
shape = partial(typer.Option, rich_help_panel="What to look for")
machine = partial(typer.Option, rich_help_panel="How to search")

MinConfidence = Annotated[float | None, threshold(help="The least confidence, from 0 to 1.")]
Top = Annotated[
    int | None, threshold(help="Find only this many of the best: 1000 if no support is given.")
]
MinLength = Annotated[int | None, shape(help="The fewest items in a result.")]
MaxLength = Annotated[int | None, shape(help="The most items in a result.")]
Include = Annotated[
    list[str] | None, shape(metavar="ITEM", help="An item that every result holds. Repeatable.")
]
Exclude = Annotated[
    list[str] | None,
    shape(metavar="ITEM", help="An item or a table's column to ignore. Repeatable."),
]
Algorithm = Annotated[
    str | None, machine(metavar="NAME", help="apriori: search level by level, to the same result.")
]


@dataclass(frozen=True)
class Support:
    min_support: Annotated[
        float | None, threshold(help="The least share of transactions, such as 0.01 for 1%.")
    ] = None
    min_count: Annotated[int | None, threshold(help="The least number of transactions.")] = None


@dataclass(frozen=True)
class Resources:
    threads: Annotated[int | None, machine(help="How many threads to use. Default: all.")] = None
    max_memory: Annotated[
        str | None,
        machine(metavar="SIZE", help="Such as 2GB. Default: half of what is available."),
    ] = None
    progress: Annotated[bool, machine(help="Show a bar on a terminal during long work.")] = True


def as_items(names: "pa.Array", **typed: list[str] | None) -> dict[str, Any]:
    """Options that name items. Everything typed is text, but the items may be integers or bytes."""

    def as_item(text: str) -> object:
        if names.type == "int64" and text.strip().removeprefix("-").isdecimal():
            return int(text)
        return text.encode(errors="surrogateescape") if names.type == "binary" else text

    return {name: list(map(as_item, texts)) for name, texts in typed.items() if texts}
