"""The command that tells the whole story."""

from typing import Annotated

import typer

from basketry.cli.options import as_items
from basketry.cli.output import PageOutput
from basketry.cli.reading import DataFiles, Reading
from basketry.common.errors import option, series


def report(
    files: DataFiles,
    path: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE", help="The .html file to write.")
    ],
    reading: Reading,
    title: Annotated[str | None, typer.Option(help="The report's heading.")] = None,
    unit: Annotated[str | None, typer.Option(help="What to call the transactions.")] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="ITEM", help="Leave this out. Repeatable.")
    ] = None,
) -> None:
    """Run every analysis that the data allows, and write one page to read and pass on.

    Name --price, --customer and --time to learn what it is worth, what changed and what comes next.
    """
    from basketry.cli.terminal import print_written, printable_lines
    from basketry.common.notes import worded
    from basketry.reading import read
    from basketry.reporting import report
    from basketry.reporting.rendering import check_name

    check_name(path)
    PageOutput(output=path).check(*files, reading.categories)
    data = read(reading.read(files))
    if limits := [*(reading.where or ()), *["time"] * bool(reading.since or reading.until)]:
        note = (
            f"Only the transactions that meet a condition on {series(limits, 'and')} are covered."
        )
        data = data.with_columns(notes=(*data.notes, note))
    for note in data.notes:
        typer.echo(printable_lines(worded(note)), err=True)
    if reading.item and (unnamed := _unnamed(reading)):
        typer.echo(f"The report could say more with {series(unnamed, 'and')}.", err=True)
    report(data, path, title=title, unit=unit, **as_items(data.names, exclude=exclude))
    print_written("a report", path)


def _unnamed(reading: Reading) -> list[str]:
    named = {
        "price": reading.price or reading.amount,
        "customer": reading.customer,
        "time": reading.time,
    }
    return [option(name) for name, column in named.items() if column is None]
