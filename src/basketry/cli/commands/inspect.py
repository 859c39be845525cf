"""The command that shows how a file is read."""

from collections import Counter
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from basketry.cli.reading import DataFiles, Reading
from basketry.common.errors import InputError, counted, printable, quoted

if TYPE_CHECKING:
    from basketry.data import Transactions
    from basketry.data.sequences.container import Sequences
    from basketry.kernels.arrays import Offsets

_BASKETS, _ITEMS_OF_EACH, _EVENTS_OF_EACH, _VALUES = 3, 8, 6, 3


def inspect(
    files: DataFiles,
    *,
    head: Annotated[int, typer.Option(min=0, metavar="N", help="How many items to list.")] = 10,
    sequences: Annotated[
        bool, typer.Option("--sequences", help="Read it as basketry sequences would.")
    ] = False,
    reading: Reading,
) -> None:
    """Show how a file is read: what was inferred, its commonest items, and what looks wrong."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from basketry.common.notes import worded
    from basketry.data import Transactions
    from basketry.reading.suspicions import fees_among, suspicions

    console = Console(highlight=False)

    def section(title: str, lines: list[str], style: str = "") -> None:
        if lines:
            console.print(Text(f"\n{title}", "bold"))
        for line in lines:
            console.print(Text(f"  {printable(line)}", style), soft_wrap=True)

    data = reading.sequences(files) if sequences else _as_it_is(files, reading)
    sizes = f"{counted(data.total, data.unit)} of {counted(len(data.names), 'item')}"
    console.print(Text(sizes, "bold"))
    if isinstance(data, Transactions):
        console.print(_spread("Items in a transaction", data.rows.offsets))
        details, doubts = _of_transactions(data), suspicions(data)
    else:
        console.print(_spread("Events in a sequence", data.offsets))
        console.print(_spread("Items in an event", data.events.rows.offsets))
        details, doubts = _of_sequences(data), fees_among(data)
    for title, lines in {"How it was read": list(map(worded, data.notes)), **details}.items():
        section(title, lines)
    numbers = (Column(name, justify="right") for name in ("count", "support"))
    table = Table("Commonest items", *numbers, box=None, pad_edge=False)
    for item, count in islice(data.item_counts().items(), head):
        table.add_row(Text(f"  {printable(str(item))}"), f"{count:,}", f"{count / data.total:.1%}")
    console.print()
    console.print(table)
    section("Worth a look", list(map(worded, doubts)), "yellow")


def _as_it_is(files: list[str], reading: Reading) -> "Transactions | Sequences":
    """Transactions, unless the reader finds sequences in files that can be read again."""
    from basketry.reading import read
    from basketry.reading.doubts import way_to_sequences

    try:
        return read(reading.read(files))
    except InputError as refusal:
        if way_to_sequences() not in str(refusal):
            raise
        if any(file == "-" or Path(file).is_fifo() for file in files):
            raise InputError(f"{refusal} To inspect them, add --sequences.") from refusal
    return reading.sequences(files)


def _spread(what: str, offsets: "Offsets") -> str:
    import numpy as np

    lengths = np.diff(offsets) if len(offsets) > 1 else offsets
    return (
        f"{what}: {lengths.min()} to {lengths.max():,}, "
        f"median {np.median(lengths):g}, mean {lengths.mean():.1f}"
    )


def _of_transactions(data: "Transactions") -> dict[str, list[str]]:
    import numpy as np

    first = data.take(np.arange(min(_BASKETS, len(data))))
    baskets = zip(first.ids, first.to_arrow().to_pylist(), strict=True)
    return {
        "Attributes": [f"{one}: {_range_of(data, one)}" for one in data.attributes.schema.names],
        "Categories": [_level(data, name) for name in data.catalogue.levels],
        "First transactions": [f"{id_}: {quoted(row, _ITEMS_OF_EACH)}" for id_, row in baskets],
    }


def _of_sequences(data: "Sequences") -> dict[str, list[str]]:
    import numpy as np

    from basketry.results.display.preview import in_order

    def shortened(things: list[Any], most: int, rest: object) -> list[Any]:
        return [*things[:most], rest] if things[most:] else things

    def start_of(events: list[list[object]]) -> str:
        shown = [shortened(event or ["()"], _VALUES, "…") for event in events]
        return in_order(shortened(shown, _EVENTS_OF_EACH, ["…"]))

    first = data.take(np.arange(min(_BASKETS, len(data))))
    rows = zip(first.ids, first.to_arrow().to_pylist(), strict=True)
    times = "None, so gaps count events."
    if data.times is not None:
        ends = np.array([data.times.min(), data.times.max()], "datetime64[us]").tolist()
        times = " to ".join(map(str, ends))
    return {"Times": [times], "First sequences": [f"{id_}: {start_of(row)}" for id_, row in rows]}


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
