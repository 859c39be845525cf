"""Where a result goes: a table for a person, or every row for a file or a pipe."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

import typer

from basketry.common.errors import InputError
from basketry.common.files import atomic_output

if TYPE_CHECKING:
    from basketry.results import Result, Rules

_ROWS_ON_SCREEN = 20
written = partial(typer.Option, rich_help_panel="Output")


@dataclass(frozen=True)
class Output:
    output: Annotated[
        str | None,
        written(
            "--output",
            "-o",
            metavar="FILE",
            help="A .csv, .parquet, .jsonl or .xlsx file, or an .html report.",
        ),
    ] = None
    format: Annotated[
        Literal["table", "csv", "jsonl"] | None,
        written(help="What to print. Default: a table on a terminal, and CSV in a pipe."),
    ] = None
    head: Annotated[
        int | None,
        written(min=0, metavar="N", help="Only the first rows. A table has 20 by default."),
    ] = None

    @property
    def path(self) -> str | None:
        return None if self.output == "-" else self.output

    @property
    def is_table(self) -> bool:
        return self.format == "table" if self.format or self.output else sys.stdout.isatty()

    @property
    def is_page(self) -> bool:
        return Path(self.path or "").suffix.lower() == ".html"

    def check(self, *inputs: str | None) -> None:
        """Refuse what can be known before the work: a bad format, or overwriting the data."""
        from basketry.reading.files import files_at
        from basketry.results.files import format_of

        if self.path is None:
            return
        kind = "html" if self.is_page else format_of(self.path, self.format or "csv")
        path = Path(self.path).expanduser()
        if self.format and (self.format != kind or self.is_table):
            raise InputError(f"--format {self.format} does not go with -o {self.path}. Drop one.")
        for name in filter(None, inputs):
            sources = files_at(Path("/dev/stdin" if name == "-" else name).expanduser())
            if path.is_file() and any(one.is_file() and path.samefile(one) for one in sources):
                raise InputError(f"-o {self.path} would overwrite the input. Choose another name.")

    def deliver(self, batches: Iterable["Result"], order: str = "") -> None:
        """Print or write a result, with its summary. A table, page or --head takes one batch."""
        from basketry.cli import terminal
        from basketry.results.files import format_of, writer

        if self.is_table:
            (result,) = batches
            terminal.print_table(result, _ROWS_ON_SCREEN if self.head is None else self.head, order)
            return
        if self.is_page:
            from basketry.reporting import report

            (whole,) = cast("Iterable[Rules]", batches)
            by = order.partition(",")[0]
            shown = whole if self.head is None else whole.head(self.head)
            report(shown, str(self.path), by=by if by and by not in whole.side_names else None)
            terminal.print_summary(shown, len(shown), None, None)
            typer.echo(f"Wrote a report to {self.path}.", err=True)
            return
        rows, last = 0, None

        def counted() -> Iterator["Result"]:
            nonlocal rows, last
            for last in batches:
                rows += len(last)
                yield last if self.head is None else last.head(self.head)

        write = writer(format_of(self.path or "", self.format or "csv"))
        with atomic_output(self.path) if self.path else nullcontext(sys.stdout.buffer) as file:
            write(counted(), file)
            file.flush()
        assert last is not None
        terminal.print_summary(last, rows, self.head, self.path)
