"""One-hot frames as mlxtend accepts them."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from basketry.common.errors import InputError
from basketry.common.matrices import sparse_of
from basketry.data import Transactions
from basketry.mlxtend import fixed_text
from basketry.reading import read


def read_onehot(df: pd.DataFrame, null_values: bool) -> Transactions:
    """Transactions whose items are the positions of the columns."""
    if not isinstance(df, pd.DataFrame):
        raise InputError(f"df must be a one-hot pandas DataFrame, not a {type(df).__name__}.")
    kinds = set(df.dtypes.to_numpy().tolist())
    if df.size and all(map(_stores_only_what_is_present, kinds)):
        matrix = df.sparse.to_coo()
        matrix.data = _as_flags(matrix.data, null_values)
        return read(matrix)
    if len(kinds) <= 1 and all(isinstance(kind, np.dtype) for kind in kinds):
        return read(sparse_of(_as_flags(df.to_numpy(), null_values)))
    # As one array, these columns would turn into a Python object for each cell.
    flags = np.array([_as_flags(column.to_numpy(), null_values) for _, column in df.items()])
    return read(sparse_of(flags.T))


def _stores_only_what_is_present(kind: Any) -> bool:
    return isinstance(kind, pd.SparseDtype) and (pd.isna(kind.fill_value) or not kind.fill_value)


def _as_flags(values: NDArray[Any], null_values: bool) -> NDArray[np.bool_]:
    if values.dtype == bool:
        return values
    if pd.isna(values).any():
        refusal = "null_values=True is not supported." if null_values else "The frame has gaps."
        raise InputError(f"{refusal} Fill each NaN first, as in df.fillna(False).")
    flags: NDArray[np.bool_] = values == 1
    if len(others := values[~flags & (values != 0)]):
        raise InputError(
            f"{fixed_text.BAD_VALUE.format(others[0])}. Move a column of ids to the index, "
            "and turn counts into flags with df > 0."
        )
    return flags
