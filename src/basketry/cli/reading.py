"""How every command gets its transactions."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from basketry.transactions import Transactions

DataFile = Annotated[str, typer.Argument(help="The transactions, or - for standard input.")]


@dataclass(frozen=True)
class Reading:
    """Each field is an option of every command that reads data."""

    def read(self, file: str) -> "Transactions":
        from basketry.reading import read

        return read(file)
