"""The command that lists the measures."""


def measures() -> None:
    """List the measures that rules can be shown with, filtered and sorted by."""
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
