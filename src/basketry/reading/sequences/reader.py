"""`read_sequences`."""

from typing import Any

import numpy as np

from basketry.data.rows import offsets_of
from basketry.data.sequences.container import Sequences
from basketry.reading.reader import read


def read_sequences(source: Any) -> Sequences:
    """Read sequences from nested lists."""
    if isinstance(source, Sequences):
        return source
    events = read([event for sequence in source for event in sequence], layout="basket")
    return Sequences(events, offsets_of(np.array(list(map(len, source)), np.int64)))
