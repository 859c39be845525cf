"""Results that can be opened again."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, Self, TypeVar

import pyarrow as pa

from basketry.common.files import FilePath
from basketry.results.result import Result


class Loadable(Result):
    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Open a Parquet file that `save` or a command wrote. Rules and itemsets may be PMML."""
        return load(path, cls)

    @classmethod
    @abstractmethod
    def rebuilt(cls, description: Mapping[str, Any], table: pa.Table) -> Self:
        """The result in a file's contents. A `ValueError` says what is wrong with them."""


Kind = TypeVar("Kind", bound=Loadable)


def load(path: FilePath, *kinds: type[Kind]) -> Kind:
    """The result in a file, which must be of one of these kinds."""
    from basketry.results.files.opening import opened

    with opened(path, kinds) as (kind, description, table):
        return kind.rebuilt(description, table)
