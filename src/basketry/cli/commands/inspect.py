"""The command that shows how a file is read."""

from collections import Counter
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from basketry.cli.reading import DataFiles, Reading
from basketry.common.errors import counted, printable, quoted

if TYPE_CHECKING:
    from basketry.data import Transactions

_BASKETS, _ITEMS_OF_EACH, _VALUES = 3, 8, 3


def inspect(
    files: DataFiles,
    *,
    head: Annotated[int, typer.Option(min=0, metavar="N", help="How many items to list.")] = 10,
    reading: Reading,
) -> None:
    """Show how a file is read: what was inferred, its commonest items, and what looks wrong."""
    import numpy as np
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from basketry.common.notes import worded
    from basketry.data.rows import lengths_of
    from basketry.reading import read
    from basketry.reading.suspicions import suspicions

    console = Console(highlight=False)

    def section(title: str, lines: list[str], style: str = "") -> None:
        if lines:
            console.print(Text(f"\n{title}", "bold"))
        for line in lines:
            console.print(Text(f"  {printable(line)}", style), soft_wrap=True)

    data = read(reading.read(files))
    lengths = lengths_of(data.rows)
    sizes = f"{counted(data.total, 'transaction')} of {counted(len(data.names), 'item')}"
    console.print(Text(sizes, "bold"))
    console.print(
        f"Items in a transaction: {lengths.min()} to {lengths.max():,}, "
        f"median {np.median(lengths):g}, mean {lengths.mean():.1f}"
    )
    section("How it was read", list(map(worded, data.notes)))
    section(
        "Attributes", [f"{name}: {_range_of(data, name)}" for name in data.attributes.schema.names]
    )
    section("Categories", [_level(data, name) for name in data.catalogue.levels])
    first = data.take(np.arange(min(_BASKETS, len(data))))
    baskets = zip(first.ids, first.to_arrow().to_pylist(), strict=True)
    section("First transactions", [f"{id_}: {quoted(row, _ITEMS_OF_EACH)}" for id_, row in baskets])
    numbers = (Column(name, justify="right") for name in ("count", "support"))
    table = Table("Commonest items", *numbers, box=None, pad_edge=False)
    for item, count in islice(data.item_counts().items(), head):
        table.add_row(Text(f"  {printable(str(item))}"), f"{count:,}", f"{count / data.total:.1%}")
    console.print()
    console.print(table)
    section("Worth a look", list(map(worded, suspicions(data))), "yellow")


def _range_of(data: "Transactions", attribute: str) -> str:
    import numpy as np

    from basketry.data.attributes import ordered_values

    values, positions = ordered_values(data.attribute(attribute))
    lacking, *counts = np.bincount(positions + 1, data.row_weights).astype(np.int64).tolist()
    if attribute == "time" and values:
        text = f"{values[0]} to {values[-1]}"
    else:
        commonest = sorted(zip(values, counts, strict=True), key=lambda pair: -pair[1])[:_VALUES]
        shown = ", ".join(f"{value} ({count:,})" for value, count in commonest)
        text = counted(len(values), "value") + f", led by {shown}" * bool(values)
    return text + f"; none in {counted(lacking, 'transaction')}" * bool(lacking)


def _level(data: "Transactions", level: str) -> str:
    sizes = Counter(data.catalogue.levels[level].values())
    largest = quoted([name for name, _ in sizes.most_common()], _VALUES)
    return f"{level}: {len(sizes):,} for {counted(sizes.total(), 'item')} ({largest})"
