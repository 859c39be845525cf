"""Bytes, cut into records and fields by a table-driven automaton."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.kernels.arrays import Bytes, Offsets, Words
from basketry.kernels.jit.bits import ONE
from basketry.kernels.jit.compiling import kernel

KEEP, END_FIELD, END_RECORD, END_COMMENT = 1, 2, 4, 8
STATE_BITS = 6


class Automaton(NamedTuple):
    """For each byte, a word that packs a value for each state, in STATE_BITS bits each.

    A state is the position of its bits, and the first is 0. So the next state is one shift away,
    where a table indexed by state would make each byte wait for a load.
    """

    next_states: Words
    actions: Words


class Tokens(NamedTuple):
    """Arrow's layout for lists of strings. Each array needs two places more than the input."""

    records: Offsets
    fields: NDArray[np.int32]
    text: Bytes


@kernel
def tokenize(data: Bytes, automaton: Automaton, tokens: Tokens) -> tuple[int, int]:
    """Fill `tokens`. Return how many records ended, and how many bytes of `data` they took.

    Fields end too irregularly to predict, so nothing branches: each byte writes all outputs, and
    its actions only decide which cursors move on.
    """
    mask = np.uint64(2**STATE_BITS - 1)
    state = kept = fields = records = taken = np.uint64(0)
    tokens.fields[0] = tokens.records[0] = 0
    for position in range(np.uint64(len(data))):
        byte = data[position]
        actions = (automaton.actions[byte] >> state) & mask
        state = (automaton.next_states[byte] >> state) & mask
        tokens.text[kept] = byte
        kept += actions & ONE
        tokens.fields[fields + ONE] = kept
        fields += (actions >> ONE) & ONE
        tokens.records[records + ONE] = fields
        records += (actions >> np.uint64(2)) & ONE
        taken = np.uint64(position) + ONE if actions >= np.uint64(END_RECORD) else taken
    return np.int64(records), np.int64(taken)  # type: ignore[return-value]
