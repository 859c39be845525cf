"""Where a result goes: a table for a person, or every row for a file or a pipe."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, cast

from basketry.common.checks import whole_number
from basketry.common.errors import InputError
from basketry.common.extras import require
from basketry.common.files import atomic_output
from basketry.options.declaration import Options, declared

if TYPE_CHECKING:
    from basketry.results import Result
    from basketry.results.patterns import Patterns

_ROWS_ON_SCREEN = 20
_OUTPUT = "Output"


def _destination(help: str) -> Any:
    return declared(help, _OUTPUT, metavar="FILE", flags=("--output", "-o"))


def check_destination(output: str, *inputs: str | None) -> None:
    from basketry.reading.sources import files_at

    path = Path(output).expanduser()
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {output}: there is no folder {path.parent}.")
    for name in filter(None, inputs):
        sources = files_at(Path("/dev/stdin" if name == "-" else name).expanduser())
        if path.is_file() and any(one.is_file() and path.samefile(one) for one in sources):
            raise InputError(f"-o {output} would overwrite the input. Choose another name.")


@dataclass(frozen=True, kw_only=True)
class Output(Options):
    """For any result."""

    output: str | None = _destination("A .csv, .parquet, .jsonl or .xlsx file.")
    format: Literal["table", "csv", "jsonl"] | None = declared(
        "What to print. Default: a table on a terminal, and CSV in a pipe.", _OUTPUT
    )
    head: int | None = declared(
        "Only the first rows. A table has 20 by default.",
        _OUTPUT,
        check=partial(whole_number, least=0),
        metavar="N",
    )

    @property
    def path(self) -> str | None:
        return None if self.output == "-" else self.output

    @property
    def is_table(self) -> bool:
        return self.format == "table" if self.format or self.output else sys.stdout.isatty()

    @property
    def is_page(self) -> bool:
        return Path(self.path or "").suffix.lower() == ".html"

    @property
    def shows_the_best(self) -> bool:
        """Whether only some rows are seen, which takes the whole result to choose."""
        return self.is_table or self.is_page or self.head is not None

    def file_format(self) -> str:
        """Refuses a format that is unknown or unfit, or that needs an extra which is missing."""
        from basketry.results.files import format_of, not_for_pmml

        kind = format_of(self.path or "", self.format or "csv")
        if kind == "pmml" and not isinstance(self, PatternOutput):
            raise not_for_pmml("this result")
        if kind == "xlsx":
            require("xlsxwriter", "excel")
        return kind

    def check(self, *inputs: str | None) -> None:
        """Refuse what can be known before the work: a bad name, or overwriting the data."""
        if self.path is None:
            return
        if self.format == "table" or self.format not in (None, self.file_format()):
            raise InputError(f"--format {self.format} does not go with -o {self.path}. Drop one.")
        check_destination(self.path, *inputs)

    def deliver(self, batches: Iterable["Result"], order: str = "") -> None:
        """Print or write a result, with its summary. A table or --head takes one batch."""
        from basketry.cli import terminal
        from basketry.results.files import writer

        if self.is_table:
            (result,) = batches
            terminal.print_table(result, _ROWS_ON_SCREEN if self.head is None else self.head, order)
            return
        rows, last = 0, None

        def counted() -> Iterator["Result"]:
            nonlocal rows, last
            for last in batches:
                rows += len(last)
                yield last if self.head is None else last.head(self.head)

        write = writer(kind := self.file_format())
        with atomic_output(self.path) if self.path else nullcontext(sys.stdout.buffer) as file:
            is_seen = kind in ("csv", "jsonl") and file.isatty()
            write(counted(), cast(BinaryIO, terminal.Screen(file)) if is_seen else file)
            file.flush()
        assert last is not None
        terminal.print_summary(last, rows, self.head, self.path)


@dataclass(frozen=True, kw_only=True)
class PageOutput(Output):
    """For a result that can also become a report."""

    output: str | None = _destination("A .csv, .parquet, .jsonl or .xlsx file, or an .html report.")
    title: str | None = declared("The report's heading.", _OUTPUT)
    unit: str | None = declared(
        "What the report calls the transactions. Default: baskets, or rows for a table.", _OUTPUT
    )

    def file_format(self) -> str:
        if not self.is_page:
            return super().file_format()
        require("jinja2", "viz")
        require("networkx", "viz")
        return "html"

    def check(self, *inputs: str | None) -> None:
        if self.chosen().keys() & {"title", "unit"} and not self.is_page:
            raise InputError("--title and --unit are for a report. Add -o FILE.html.")
        super().check(*inputs)

    def deliver(self, batches: Iterable["Result"], order: str = "") -> None:
        """A report takes one batch."""
        if not self.is_page:
            super().deliver(batches, order)
            return
        from basketry.cli import terminal
        from basketry.reporting import report
        from basketry.results import Itemsets, Rules

        (whole,) = cast("Iterable[Patterns]", batches)
        first = order.partition(",")[0]
        is_explored = isinstance(whole, Rules | Itemsets)
        by = first if is_explored and first and first not in whole.side_names else None
        shown = whole if self.head is None else whole.head(self.head)
        named = {name: text for name, text in self.chosen().items() if name in ("title", "unit")}
        report(shown, str(self.path), by=by, **named)
        terminal.print_summary(shown, len(shown), None, None)
        terminal.print_written("a report", self.path)


@dataclass(frozen=True, kw_only=True)
class PatternOutput(PageOutput):
    """For rules and itemsets, which can also become PMML."""

    output: str | None = _destination(
        "A .csv, .parquet, .jsonl, .xlsx or .pmml file, or an .html report."
    )
