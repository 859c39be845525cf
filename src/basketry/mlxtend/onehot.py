"""One-hot frames as mlxtend accepts them, with its errors."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from basketry.common.errors import InputError
from basketry.common.threads import run_all, spans
from basketry.reading import read
from basketry.transactions import Transactions


def read_onehot(df: pd.DataFrame, null_values: bool) -> Transactions:
    """Transactions whose items are the positions of the columns."""
    if not isinstance(df, pd.DataFrame):
        raise InputError(f"df must be a one-hot pandas DataFrame, not a {type(df).__name__}.")
    kinds = set(df.dtypes.to_numpy().tolist())
    if df.size and all(isinstance(kind, pd.SparseDtype) for kind in kinds):
        if not isinstance(df.columns[0], str) and df.columns[0] != 0:
            raise InputError(
                "Due to current limitations in Pandas, if the sparse format has integer column "
                "names,names, please make sure they either start with `0` or cast them as string "
                "column names: `df.columns = [str(i) for i in df.columns`]."
            )
        if all(pd.isna(kind.fill_value) or not kind.fill_value for kind in kinds):
            matrix = df.sparse.to_coo()
            matrix.data = _as_flags(matrix.data, null_values)
            return read(matrix)
    return read(_as_sparse(_as_flags(df.to_numpy(), null_values)))


def _as_flags(values: NDArray[Any], null_values: bool) -> NDArray[np.bool_]:
    if values.dtype == bool:
        return values
    if pd.isna(values).any():
        raise InputError(
            "null_values=True is not supported. Fill the gaps first, as in df.fillna(False)."
            if null_values
            else "NaN values are not permitted in the DataFrame when null_values=False."
        )
    flags: NDArray[np.bool_] = values == 1
    if len(others := values[~flags & (values != 0)]):
        raise InputError(
            f"The allowed values for a DataFrame are True, False, 0, 1. Found value {others[0]}"
        )
    return flags


def _as_sparse(flags: NDArray[np.bool_]) -> sparse.coo_array:
    """Scan in the order of memory and in pieces that fit the cache, as a frame can be gigabytes."""
    order: Any = "F" if flags.flags.f_contiguous else "C"
    cells = flags.ravel(order)
    pieces = run_all(
        lambda span: cells[slice(*span)].nonzero()[0] + span[0], spans(len(cells), 1 << 20)
    )
    places = np.unravel_index(np.concatenate(pieces), flags.shape, order)
    return sparse.coo_array((np.ones(len(places[0]), bool), places), flags.shape)
