"""Tables and summaries on the screen. Users' text goes in as `Text`, so it is never markup."""

from rich.console import Console
from rich.text import Text

from basketry.results import Result
from basketry.results.display import Summary, as_rich, printable, summarize

_WIDTH_OFF_SCREEN = 200


def print_table(result: Result, rows: int, order: str) -> None:
    """The summary and the first rows, on standard output."""
    console = _console(stderr=False)
    _print(console, summarize(result, len(result)))
    if not len(result):
        return
    preview = result.preview(rows)
    console.print()
    table = as_rich(preview, console.width)
    console.print(table, crop=False)
    console.print()
    footer = [f"Sorted by {order}." if order else "", preview.footer]
    if preview.left_out:
        footer.append("--head N shows more, and -o FILE writes them all.")
    console.print(Text(" ".join(filter(None, footer)), "dim"))


def print_summary(last: Result, rows: int, head: int | None, path: str | None) -> None:
    """The summary of rows that went to a file or a pipe, on standard error."""
    console = _console(stderr=True)
    _print(console, summarize(last, rows))
    which = f"the first {head:,}" if head is not None and head < rows else "them"
    if path or which != "them":
        where = f" to {printable(path)}" if path else ""
        console.print(Text(f"Wrote {which}{where}.", "green"), soft_wrap=True)


def _console(stderr: bool) -> Console:
    console = Console(stderr=stderr)
    return console if console.is_terminal else Console(stderr=stderr, width=_WIDTH_OFF_SCREEN)


def _print(console: Console, summary: Summary) -> None:
    styled = [(summary.headline, "bold"), (summary.settings, "dim")]
    for line, style in [*styled, *((note, "") for note in summary.notes)]:
        if line:
            console.print(Text(line, style), soft_wrap=not console.is_terminal)
