"""Judging a reading by what comes of it. Each check raises a `Doubt`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import option, quoted, spell
from basketry.data import Transactions
from basketry.data.arrow import from_numpy, to_numpy
from basketry.data.rows import lengths_of
from basketry.data.times import is_time
from basketry.kernels.arrays import Counts, Rows
from basketry.reading.doubts import Doubt, Options, UnclearLayout
from basketry.reading.encoding.items import among
from basketry.reading.encoding.keys import refuse_shortened
from basketry.reading.encoding.numbering import letters_of
from basketry.reading.encoding.numbers import NULL_WORDS
from basketry.reading.inference.dialect import SEPARATORS
from basketry.reading.inference.ends import odd_ends
from basketry.reading.job import Job
from basketry.reading.layouts.stream import Stream
from basketry.reading.shares import share
from basketry.reading.tables import spread_out

_MARKS = "\t;,|\uff0c\u3001\uff1b"
_RARER_MARKS = "/+&:"
ARROWS = ("->", ">", "→")
"""What stands between the steps of a path."""
_FILLERS = NULL_WORDS | {"none", "na", "-", "?", "."}
_DIVIDER = r"^(?:(?://|--|%) |[-=_*]{3})"
_DIVIDER_SIGNS = (b"// ", b"--", b"% ", b"===", b"___", b"***")
_ROWS_TO_SEE, _NAMES_TO_SEE, _MOST_TO_LIST = 200, 500, 10


@dataclass(frozen=True)
class Outcome:
    names: pa.Array
    counts: Counts
    rows: Rows
    """All transactions, or on disk the first chunk of them. Items keep the source's order."""
    transactions: int
    entries: int

    @classmethod
    def of(cls, data: Transactions) -> "Outcome":
        return cls(data.names, data.counts, data.rows, len(data), len(data.rows.items))

    @cached_property
    def baskets(self) -> list[list[str]]:
        """Some from all over, with their items as text."""
        offsets, items = self.rows
        rows = spread_out(len(offsets) - 1, _ROWS_TO_SEE)
        codes = [items[offsets[row] : offsets[row + 1]] for row in rows.tolist()]
        names = iter(self.names.take(from_numpy(np.concatenate(codes))).to_pylist())
        return [[str(next(names)) for _ in own] for own in codes if len(own)]

    @cached_property
    def letters(self) -> bytes:
        """Of all names. Most checks end on finding that a mark is not among them."""
        return letters_of(self.names).tobytes() if self.names.type == pa.string() else b""

    @property
    def are_mostly_lone(self) -> bool:
        return self.entries <= 1.1 * self.transactions

    def holding(self, mark: str) -> pa.Array:
        if mark.encode() not in self.letters:
            return self.names[:0]
        return self.names.filter(pc.match_substring(self.names, mark))


def judge(outcome: Outcome, stream: Stream, job: Job) -> None:
    """Refuse what is probably a misreading, unless the user's options say that it is meant."""
    plan = stream.plan
    if not outcome.transactions:
        return
    is_across = bool(plan and plan.lists_across)
    if stream.layout == "onehot" and job.from_file and not (outcome.entries or job.layout):
        raise UnclearLayout(
            f"As one-hot data, {job.source} is blank.", otherwise=f"Name its {option('layout')}."
        )
    if stream.layout == "basket" and job.missing is None:
        _refuse_padding(outcome, job)
    if is_across and not job.is_given("layout", "missing"):
        _refuse_dividers(outcome, job)
    if plan and plan.layout in ("basket", "lines") and outcome.entries:
        if not job.is_given("split") and (is_across or plan.layout == "lines" or job.proposed):
            _refuse_unsplit(outcome, stream, job)
        if (is_across and not job.is_given("layout")) or "item" in job.proposed:
            _refuse_cut_brackets(outcome, job)
            _refuse_other_columns(outcome, job, is_across)
        if b"+" in outcome.letters:
            refuse_shortened(outcome.names, f"the items of {job.source}")


def _refuse_padding(outcome: Outcome, job: Job) -> None:
    """A word such as NA that fills rows up to one width would be the top item."""
    if outcome.names.type != pa.string() or outcome.transactions < 2:
        return
    is_filler = among(outcome.names, _FILLERS)
    if not is_filler.any():
        return
    (offsets, items), lengths = outcome.rows, lengths_of(outcome.rows)
    places = np.flatnonzero(is_filler[items])
    padded = np.searchsorted(offsets, places, "right") - 1
    is_last = np.isin(places + 1, places) | (places + 1 == offsets[padded + 1])
    others = np.delete(lengths, padded)
    others = others[others > 0]
    are_full = not len(others) or np.mean(others >= max(2, lengths[padded].max(initial=0))) >= 0.7
    if len(places) and np.mean(is_last) >= 0.9 and are_full and lengths.max() > 1:
        words = outcome.names.filter(from_numpy(is_filler)).to_pylist()
        raise Doubt(
            f"The rows of {job.source} seem to be padded with {words[0]}.",
            {"missing": words},
            otherwise=f"{spell(missing=words)} leaves it out, and {spell(missing=[''])} keeps it.",
        )


def _refuse_dividers(outcome: Outcome, job: Job) -> None:
    """A rule, or a remark in another style than #, would be a basket of one item."""
    if not any(sign in outcome.letters for sign in _DIVIDER_SIGNS):
        return
    is_divider = to_numpy(pc.match_substring_regex(outcome.names, _DIVIDER))
    offsets, items = outcome.rows
    in_company = items[np.repeat(np.diff(offsets) > 1, np.diff(offsets))]
    if is_divider.any() and len(in_company) and not is_divider[in_company].any():
        found = outcome.names.filter(from_numpy(is_divider)).to_pylist()
        raise Doubt(
            f"{job.source} has rows such as {quoted(found, 2)}, which look like remarks.",
            *[{"missing": found}] * (len(found) <= _MOST_TO_LIST),
            otherwise=f"{option('missing')} drops them, and {spell(layout='basket')} keeps them.",
        )


def pieces_of(text: str, mark: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split(mark))))


def _refuse_unsplit(outcome: Outcome, stream: Stream, job: Job) -> None:
    is_text = stream.separator is not None and stream.layout == "basket"
    is_inferred = stream.layout == "basket" and not job.is_given("separator")
    if outcome.are_mostly_lone:
        marks = _MARKS + _RARER_MARKS + " " * (is_text and is_inferred)
    else:
        marks = _MARKS if is_inferred or "item" in job.proposed else ""
    for mark in (*ARROWS * (job.keeps_order and outcome.are_mostly_lone), *marks):
        if (example := _list_among(outcome, mark)) is None:
            continue
        remedies: list[Options] = [{"split": mark}]
        if is_text and mark in (*SEPARATORS, " "):
            remedies.insert(0, {"separator": mark})
        is_cut_right = is_text and (mark == " " or not outcome.are_mostly_lone)
        keep = spell(separator=stream.separator) if is_cut_right else spell(split="¦")
        raise Doubt(
            f"Items of {job.source} such as {quoted([example])} look like several.",
            *remedies,
            otherwise=f"{option('separator')} divides a row into cells, and {option('split')} a "
            f"cell into items. If it is one item, use {keep}.",
        )


def _list_among(outcome: Outcome, mark: str) -> str | None:
    """An item that lists others: its pieces are items too, or most baskets hold just one such."""
    if not len(holders := outcome.holding(mark)):
        return None
    texts = holders.take(from_numpy(spread_out(len(holders), _NAMES_TO_SEE))).to_pylist()
    lists = [pieces_of(text, mark) for text in texts]
    pieces = {piece for each in lists for piece in each}
    known = set(outcome.names.filter(from_numpy(among(outcome.names, pieces))).to_pylist())
    are_items = share(len(each) > 1 and known.issuperset(each) for each in lists) >= 0.5
    do_recur = len(pieces) < len(texts) or len(known) > len(pieces) / 2
    are_all_lone = outcome.entries <= outcome.transactions > 1 and mark not in _RARER_MARKS
    are_many = outcome.are_mostly_lone and len(holders) > len(outcome.names) / 4
    return str(texts[0]) if are_items or (are_many and (do_recur or are_all_lone)) else None


def _refuse_cut_brackets(outcome: Outcome, job: Job) -> None:
    for opening, closing in zip("([{\uff08", ")]}\uff09", strict=True):
        halves = [
            name
            for name in outcome.holding(opening)[:_NAMES_TO_SEE].to_pylist()
            if closing not in name
        ]
        ends = (name for name in outcome.holding(closing).to_pylist() if opening not in name)
        if halves and (end := next(ends, None)):
            raise UnclearLayout(
                f"The items {quoted([halves[0], end])} of {job.source} look like halves of one.",
                otherwise="Quote the cells that hold the separator, or if these are meant, use "
                f"{spell(layout='basket')}.",
            )


def _refuse_other_columns(outcome: Outcome, job: Job, is_across: bool) -> None:
    """Dates, or a cell at one end of each row that is unlike the items: an id, a name, a size."""
    baskets = outcome.baskets
    dates = [next(filter(is_time, basket[:10] + basket[10:][-2:]), None) for basket in baskets[:12]]
    found = list(filter(None, dates)) if share(dates) >= 0.5 else []
    if is_across and not found:
        found = odd_ends(
            baskets,
            is_whole=len(baskets) >= 0.9 * outcome.transactions,
            has_own_items=bool((outcome.counts == 1).sum() >= 0.8 * outcome.transactions),
        )
    if found:
        raise UnclearLayout(
            f"Each row of {job.source} holds an id, a date or the like ({quoted(found)}).",
            otherwise=f"Name its {option('layout')}, and such a column as {option('transaction')} "
            f"or in {option('skip_columns')}. If they are items, use {spell(layout='basket')}.",
        )
