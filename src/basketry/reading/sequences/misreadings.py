"""Rows that have been read as sequences, but are probably something else."""

import pyarrow as pa

from basketry.common.errors import InputError, option, quoted, spell
from basketry.data.sequences.container import Sequences
from basketry.reading.doubts import UnclearLayout, way_to_baskets
from basketry.reading.encoding.items import among
from basketry.reading.encoding.keys import number_keys
from basketry.reading.job import Job
from basketry.reading.layouts.stream import Stream

_AMPLE_STEPS = 100
"""Among fewer, it may be by chance that no item comes again."""


def refuse_misreadings(data: Sequences, stream: Stream, job: Job) -> None:
    if job.customer is not None and data.keys is not None:
        _refuse_shared_ids(data.keys, job)
    is_across = stream.plan.lists_across if stream.plan else stream.separator is not None
    if not (job.from_file and is_across) or job.layout:
        return
    way_out = {"layout": "basket"}
    if among(data.names, ["-1", "-2"]).any():
        raise InputError(
            f"{job.source} has the marks of SPMF's format, -1 or -2, but not its form: a line such "
            f"as 1 2 -1 3 -1 -2, with spaces. If they are items, use {spell(**way_out)}.",
        )
    items = len(data.events.rows.items)
    if items - len(data) >= _AMPLE_STEPS and data.counts.sum() == items == len(data.events):
        raise InputError(
            f"No row of {job.source} repeats an item, so its rows look like baskets, in which "
            f"order means nothing. {way_to_baskets()} If each row does list a sequence, read it "
            f"with: {spell(**way_out)}",
            way_out,
        )


def _refuse_shared_ids(keys: pa.Array, job: Job) -> None:
    known = keys.drop_null()
    if len(number_keys([known])[1]) < len(known):
        raise UnclearLayout(
            f"Several rows of {job.source} have the same {quoted([job.customer])}.",
            otherwise=f"Name the column that puts them in order as {option('time')}. "
            "It may hold dates or plain numbers.",
        )
