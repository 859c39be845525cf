"""How every command gets its transactions."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from basketry.common.errors import InputError, option
from basketry.options.declaration import declared
from basketry.options.mining import ResourceOptions
from basketry.options.reading import DATA, DOCUMENTS, DocumentOptions, ReadOptions, SpillOptions

if TYPE_CHECKING:
    from basketry.data import Transactions
    from basketry.data.disk.scanned import Scanned

DataFiles = Annotated[
    list[str],
    typer.Argument(help="The transactions: files, a folder, a pattern, or - for standard input."),
]


@dataclass(frozen=True, kw_only=True)
class Reading(DocumentOptions, SpillOptions, ReadOptions):
    """The options of every command that reads data. They also choose the reader."""

    scan: bool = declared("Keep the data on disk, if it would not fit in memory.", DATA, False)
    documents: bool = declared(
        "Each line, or each file of a folder, is a document.", DOCUMENTS, False
    )

    def read(
        self, files: list[str], resources: ResourceOptions | None = None
    ) -> "Transactions | Scanned":
        from basketry.reading import read, read_documents, scan

        options, declared = self.chosen(), self.declarations()
        file = files[0] if len(files) == 1 else list(map(Path, files))
        if any(declared[name].group == DOCUMENTS for name in options):
            options.pop("documents", None)
            for name in sorted(options.keys() - DocumentOptions.declarations().keys()):
                raise InputError(f"{option(name)} does not apply to documents.")
            return read_documents(file, **options)
        if options.pop("scan", False):
            means = resources or ResourceOptions()
            return scan(file, max_memory=means.max_memory, progress=means.progress, **options)
        if self.temp_dir:
            raise InputError("--temp-dir needs --scan.")
        return read(file, **options)
