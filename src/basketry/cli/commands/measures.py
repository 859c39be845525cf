"""The command that lists the measures."""

from typing import Annotated

import typer


def measures(
    plot: Annotated[
        str | None,
        typer.Option(metavar="FILE.html", help="Draw the classic measures as surfaces instead."),
    ] = None,
) -> None:
    """List the measures that rules can be shown with, filtered and sorted by."""
    if plot is not None:
        from basketry.cli.terminal import print_written
        from basketry.reporting import write_landscapes

        print_written("the figures", str(write_landscapes(plot)))
        return
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from basketry.measures import MEASURES

    names = Column("measure", style="cyan", no_wrap=True)
    spans, unrelated = Column("range", no_wrap=True), Column("unrelated", justify="right")
    table = Table(names, "meaning", spans, unrelated, box=box.SIMPLE_HEAD, pad_edge=False)
    for measure in MEASURES.values():
        table.add_row(*measure.description)
    Console().print(table)
