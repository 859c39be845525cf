"""Tables and summaries on the screen. Users' text goes in as `Text`, so it is never markup."""

import io
from typing import Any, BinaryIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from basketry.common.errors import printable
from basketry.results import Result
from basketry.results.display.preview import Column, Preview, as_rich
from basketry.results.display.summary import Summary

_WIDTH_OFF_SCREEN = 200
_ROOM_FOR_ITEMS = 14
_SPARE = ("mined_support", "support", "mined_count", "reverse")


class Screen(io.RawIOBase):
    """A terminal that is given whole lines of CSV or JSON, and must obey nothing in them."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def write(self, lines: Any) -> int:
        self._file.write(printable_lines(str(lines, "utf-8")).encode())
        return len(lines)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def print_table(result: Result, rows: int, order: str) -> None:
    """The summary and the first rows, on standard output."""
    console = _console(stderr=False)
    _print(console, result.summarized(len(result)))
    if not len(result):
        return
    preview, dropped = _fitted(result.preview(rows), console.width)
    console.print()
    console.print(as_rich(preview))
    footer = [
        preview.left_out and f"{preview.more} --head N shows more, and -o FILE writes them all.",
        order and f"Sorted by {order}.",
        preview.legend,
        dropped and f"No room for: {', '.join(dropped)}.",
    ]
    if any(footer):
        console.print(Text("".join(f"\n{line}" for line in footer if line), "dim"))


def print_summary(last: Result, rows: int, head: int | None, path: str | None) -> None:
    """The summary of rows that went to a file or a pipe, on standard error."""
    _print(_console(stderr=True), last.summarized(rows))
    which = f"the first {head:,}" if head is not None and head < rows else "them"
    if path or which != "them":
        print_written(which, path)


def print_written(what: str, path: str | None) -> None:
    where = f" to {printable(path)}" if path else ""
    _console(stderr=True).print(Text(f"Wrote {what}{where}.", "green"), soft_wrap=True)


def _fitted(preview: Preview, width: int) -> tuple[Preview, list[str]]:
    """Drop columns, the least telling first, until items have room to wrap and no figure is cut."""

    def least_width(column: Column) -> int:
        widest = max(map(cell_len, [*column.heading.split("\n"), *column.cells]))
        return 2 + (widest if column.numeric else min(widest, _ROOM_FOR_ITEMS))

    kept, dropped = list(preview.columns), []
    while sum(map(least_width, kept)) > width + 2 and len(kept) > 4:
        spare = [column for name in _SPARE for column in kept if column.header == name]
        kept.remove(column := [*spare, kept[-1]][0])
        dropped.append(column.header)
    return preview._replace(columns=kept), dropped


def _console(stderr: bool) -> Console:
    console = Console(stderr=stderr)
    return console if console.is_terminal else Console(stderr=stderr, width=_WIDTH_OFF_SCREEN)


def _print(console: Console, summary: Summary) -> None:
    styled = [(summary.headline, "bold"), (summary.settings, "dim")]
    for line, style in [*styled, *((note, "") for note in summary.notes)]:
        if line:
            console.print(Text(line, style), soft_wrap=not console.is_terminal)
