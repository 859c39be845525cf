"""How every command gets its transactions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from basketry.common.checks import several
from basketry.common.errors import InputError, option, spell
from basketry.options.declaration import declared
from basketry.options.mining import ResourceOptions
from basketry.options.reading import (
    DATA,
    DOCUMENTS,
    Column,
    DocumentOptions,
    ReadOptions,
    SpillOptions,
)

if TYPE_CHECKING:
    from basketry.data import Transactions
    from basketry.data.disk.scanned import Scanned
    from basketry.data.lookups import Lookup
    from basketry.data.sequences.container import Sequences
    from basketry.results import Result

DataFiles = Annotated[
    list[str],
    typer.Argument(help="The transactions: files, a folder, a pattern, or - for standard input."),
]


def _source(files: list[str]) -> str | list[Path]:
    return files[0] if len(files) == 1 else list(map(Path, files))


def _typed_conditions(texts: list[str]) -> dict[str, list[str | None]]:
    """Nothing after the = stands for no value."""
    conditions: dict[str, list[str | None]] = {}
    spellings: dict[str, str] = {}
    for text in texts:
        name, mark, value = (part.strip() for part in text.partition("="))
        if not (name and mark):
            raise InputError(f"--where takes NAME=VALUE, such as store=north, not {text!r}.")
        if name in ("since", "until"):
            raise InputError(f"--where does not take {name}. Use {spell(**{name: value})}.")
        conditions.setdefault(spellings.setdefault(name.casefold(), name), []).append(value or None)
    return conditions


@dataclass(frozen=True, kw_only=True)
class Reading(DocumentOptions, SpillOptions, ReadOptions):
    """The options of every command that reads data. They also choose the reader."""

    scan: bool = declared("Keep the data on disk, if it would not fit in memory.", DATA, False)
    documents: bool = declared(
        "Each line, or each file of a folder, is a document.", DOCUMENTS, False
    )

    categories: str | None = declared(
        "A table of each item or its code, and then its category at each level, finest first.",
        DATA,
        metavar="FILE",
    )
    where: Mapping[str, list[str | None]] | None = declared(
        "Use only the transactions with this value in a column, or in an attribute such as month "
        "or weekday. Several values of one name mean any of them.",
        DATA,
        metavar="NAME=VALUE...",
        parse=_typed_conditions,
    )
    since: str | None = declared(
        "Use only the transactions from this --time on, such as 2025-03-01.", DATA, metavar="DATE"
    )
    until: str | None = declared(
        "Use only the transactions before this --time.", DATA, metavar="DATE"
    )

    def read(
        self, files: list[str], resources: ResourceOptions | None = None
    ) -> "Transactions | Scanned":
        for name in ("since", "until"):
            if getattr(self, name) is not None and self.time is None:
                raise InputError(f"{option(name)} needs {option('time')}, the column of dates.")
        data = self._whole(files, resources)
        if self.categories is not None:
            data = data.with_categories(self._table_at(self.categories))
        if self.where or self.since is not None or self.until is not None:
            data = data.where(since=self.since, until=self.until, **self.where or {})
            if not len(data):
                raise InputError(data.notes[-1])
        return data

    def sequences(self, files: list[str], resources: ResourceOptions | None = None) -> "Sequences":
        """Options that only commands have act on transactions, before those are put in order."""
        from basketry.reading.sequences.reader import check_roles, read_sequences

        options = self.chosen()
        if not (own := sorted(options.keys() - ReadOptions.declarations().keys())):
            return read_sequences(_source(files), **options)
        check_roles(self)
        if self.time is None:
            raise InputError(
                f"For sequences, {option(own[0])} needs order lines, with --customer and --time."
            )
        return read_sequences(self.read(files, resources))

    def read_for(self, result: "Result", files: list[str]) -> "Transactions | Scanned | Sequences":
        """Data of the kind that a saved result came from."""
        return self.sequences(files) if result.origin.unit == "sequence" else self.read(files)

    def _table_at(self, file: str) -> "Lookup":
        from basketry.reading.item_tables import job_for, small_table

        return small_table(file, job_for(file, encoding=self.encoding))[0]

    def _columns_to_keep(self) -> list[Column]:
        """Those of --keep, and those that --where names."""
        return [*several(self.keep), *self._columns_among(self.where or ())]

    def keeping(self, *attributes: str) -> "Reading":
        """The same, but so that the data has these attributes."""
        kept = [*several(self.keep), *self._columns_among(attributes)]
        return replace(self, keep=list(dict.fromkeys(kept)) or None)

    def _columns_among(self, attributes: Iterable[str]) -> list[str]:
        from basketry.data.attributes import CALENDAR, ROLES

        known = {*ROLES, "size", *CALENDAR * (self.time is not None)}
        return [name for name in attributes if name.casefold() not in known]

    def _whole(
        self, files: list[str], resources: ResourceOptions | None
    ) -> "Transactions | Scanned":
        from basketry.reading import read, read_documents, scan

        options, declared = self.chosen(), self.declarations()
        for name in ("categories", "where", "since", "until"):
            options.pop(name, None)
        file = _source(files)
        if any(declared[name].group == DOCUMENTS for name in options):
            options.pop("documents", None)
            for name in sorted(options.keys() - DocumentOptions.declarations().keys()):
                raise InputError(f"{option(name)} does not apply to documents.")
            return read_documents(file, **options)
        if keep := self._columns_to_keep():
            options["keep"] = keep
        if options.pop("scan", False):
            means = resources or ResourceOptions()
            return scan(file, max_memory=means.max_memory, progress=means.progress, **options)
        if self.temp_dir:
            raise InputError("--temp-dir needs --scan.")
        return read(file, **options)
