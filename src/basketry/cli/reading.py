"""How every command gets its transactions."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from basketry.common.errors import InputError, option
from basketry.options.mining import ResourceOptions

if TYPE_CHECKING:
    from basketry.data import Transactions
    from basketry.data.disk.scanned import Scanned

DataFiles = Annotated[
    list[str],
    typer.Argument(help="The transactions: files, a folder, a pattern, or - for standard input."),
]

data = partial(
    typer.Option, rich_help_panel="Reading the data (basketry inspect shows the outcome)"
)
named = partial(data, metavar="COLUMN")
text = partial(typer.Option, rich_help_panel="Reading documents as baskets of terms")

_FOR_DOCUMENTS = ("column", "language", "stop_words", "min_term_length")
_FOR_BOTH = ("transaction", "encoding")


@dataclass(frozen=True)
class Reading:
    """Each field is an option of every command that reads data."""

    layout: Annotated[
        str | None, data(metavar="NAME", help="basket, lines, onehot or table. Often inferred.")
    ] = None
    transaction: Annotated[
        list[str] | None, named(help="Rows that agree in it are one transaction. Repeatable.")
    ] = None
    item: Annotated[str | None, named(help="It holds an item, a list, or text to split.")] = None
    split: Annotated[str | None, data(help="What separates the items within a cell.")] = None
    columns: Annotated[list[str] | None, named(help="Take items from it. Repeatable.")] = None
    skip_columns: Annotated[list[str] | None, named(help="Ignore it. Repeatable.")] = None
    bins: Annotated[
        list[str] | None,
        data(
            metavar="SPEC", help="Ranges for a table's numbers: 4, age=4 or age=18,65. Repeatable."
        ),
    ] = None
    missing: Annotated[
        list[str] | None, data(metavar="WORD", help="Not an item, such as NA. Repeatable.")
    ] = None
    fold_case: Annotated[bool | None, data("--fold-case", help="Put names in lower case.")] = None
    max_basket_size: Annotated[int | None, data(help="Drop transactions with more items.")] = None
    weight: Annotated[str | None, named(help="How many times each transaction counts.")] = None
    quantity: Annotated[str | None, named(help="Units bought. A negative one is a return.")] = None
    price: Annotated[str | None, named(help="The price of a unit.")] = None
    amount: Annotated[str | None, named(help="A line's total, in place of --price.")] = None
    customer: Annotated[str | None, named(help="Who bought.")] = None
    time: Annotated[str | None, named(help="When.")] = None
    time_format: Annotated[
        str | None, data(metavar="FORMAT", help="Such as %d/%m/%Y, where 1/2/2025 is unclear.")
    ] = None
    returns: Annotated[
        str | None, data(metavar="HOW", help="cancel their sales (the default), or just drop them.")
    ] = None
    separator: Annotated[str | None, data(help="What separates cells. Usually inferred.")] = None
    decimal: Annotated[str | None, data(help="The decimal mark, where 1,234 is unclear.")] = None
    header: Annotated[
        bool | None, data("--header/--no-header", help="Whether a row names the columns.")
    ] = None
    sheet: Annotated[str | None, data(metavar="NAME", help="The sheet of a workbook.")] = None
    encoding: Annotated[str | None, data(metavar="NAME", help="If not UTF-8: cp1252, gbk.")] = None
    scan: Annotated[
        bool, data("--scan", help="Keep the data on disk, if it would not fit in memory.")
    ] = False
    temp_dir: Annotated[
        str | None, data(metavar="FOLDER", help="Where --scan puts its temporary files.")
    ] = None

    documents: Annotated[
        bool, text("--documents", help="Each line, or each file of a folder, is a document.")
    ] = False
    column: Annotated[
        str | None, text("--column", metavar="COLUMN", help="Each cell of it is a document.")
    ] = None
    language: Annotated[str | None, text(metavar="NAME", help="en or zh. Default: both.")] = None
    stop_words: Annotated[
        str | None, text(metavar="FILE", help="Words to leave out, instead of the usual ones.")
    ] = None
    min_term_length: Annotated[int | None, text(help="The shortest term. Default: 2.")] = None

    def read(
        self, files: list[str], resources: ResourceOptions | None = None
    ) -> "Transactions | Scanned":
        from basketry.reading import read, read_documents, scan

        options = {name: value for name, value in vars(self).items() if value not in (None, [])}
        del options["scan"]
        file = files[0] if len(files) == 1 else list(map(Path, files))
        if options.pop("documents") or options.keys() & _FOR_DOCUMENTS:
            for name in ["scan"] if self.scan else options.keys() - {*_FOR_DOCUMENTS, *_FOR_BOTH}:
                raise InputError(f"{option(name)} does not apply to documents.")
            return read_documents(file, **options)
        if self.bins:
            options["bins"] = _parse_bins(self.bins)
        if self.scan:
            means = resources or ResourceOptions()
            return scan(file, max_memory=means.max_memory, progress=means.progress, **options)
        if self.temp_dir:
            raise InputError("--temp-dir needs --scan.")
        return read(file, **options)


def _parse_bins(specs: list[str]) -> Any:
    """A lone number is a count of ranges. Numbers with commas, even one as in `18,`, are edges."""
    bins: dict[str, int | list[float]] = {}
    try:
        for spec in specs:
            name, _, numbers = spec.rpartition("=")
            edges = [float(edge) for edge in numbers.split(",") if edge]
            bins[name] = edges if "," in numbers else int(numbers)
    except ValueError:
        raise InputError(f"--bins takes 4, age=4 or age=18,65, not {spec!r}.") from None
    if "" in bins and len(specs) > 1:
        raise InputError("Give --bins once for all columns, or once for each, as in age=4.")
    return bins.get("", bins)
