"""The command that shows how a file is read."""

from itertools import islice
from typing import Annotated

import typer

from basketry.cli.reading import DataFiles, Reading

_BASKETS, _ITEMS_OF_EACH = 3, 8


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

    from basketry.common.errors import counted, printable, quoted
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
