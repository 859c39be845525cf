"""Judging a reading by what comes of it. Each check raises a `Doubt`."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median_low

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.common.errors import on_command_line, option, quoted, spell
from basketry.kernels.arrays import Counts, Rows
from basketry.reading.doubts import Doubt, Options, UnclearLayout
from basketry.reading.encoding.items import among
from basketry.reading.encoding.keys import refuse_shortened
from basketry.reading.encoding.numbering import texts_of
from basketry.reading.encoding.numbers import NULL_WORDS
from basketry.reading.encoding.times import is_time
from basketry.reading.inference.dialect import SEPARATORS
from basketry.reading.inference.header import form_of, has_number
from basketry.reading.job import Job
from basketry.reading.layouts.stream import Stream
from basketry.reading.shares import mostly, share
from basketry.reading.tables import spread_out
from basketry.transactions import Transactions
from basketry.transactions.arrow import from_numpy
from basketry.transactions.rows import lengths_of

_MARKS = "\t;,|\uff0c\u3001\uff1b"
_RARER_MARKS = "/+&:"
_FILLERS = NULL_WORDS | {"none", "na", "-", "?", "."}
_WORD = re.compile(r"[\u4e00-\u9fff]{2}|(?<!\S)[^\W\d_]+(?!\S)")
_BRACKETS = ("()", "[]", "{}", "\uff08\uff09")
_ROWS_TO_SEE, _NAMES_TO_SEE = 200, 500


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
        if self.names.type != pa.string():
            return b""
        offsets, letters = texts_of(self.names)
        return letters[offsets[0] : offsets[-1]].tobytes()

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
    if stream.layout == "basket" and job.missing is None:
        _refuse_padding(outcome, job)
    if plan and plan.layout in ("basket", "lines") and outcome.entries:
        if is_across and not job.is_given("layout", "split", "separator"):
            _refuse_prose(outcome, job)
        if not job.is_given("split") and (is_across or plan.layout == "lines" or job.proposed):
            _refuse_unsplit(outcome, stream, job)
        if (is_across and not job.is_given("layout")) or "item" in job.proposed:
            _refuse_cut_brackets(outcome, job)
            _refuse_other_columns(outcome, job, is_across)
        if b"+" in outcome.letters:
            refuse_shortened(outcome.names, f"the items of {job.label}")
    if job.proposed & {"layout", "transaction", "item"}:
        _veto_guess(outcome, stream, job)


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
            f"The rows of {job.label} seem to be padded with {words[0]}.",
            {"missing": words},
            otherwise=f"{spell(missing=words)} leaves it out, and {spell(missing=[''])} keeps it.",
        )


def _refuse_prose(outcome: Outcome, job: Job) -> None:
    """Long phrases that hardly ever recur, as the names of products would."""
    if outcome.transactions < 50 or len(outcome.names) < outcome.transactions / 2:
        return
    phrases = [max(basket, key=len) for basket in outcome.baskets]
    words = median_low(len(_WORD.findall(phrase)) for phrase in phrases)
    if len(set(phrases)) >= 0.98 * len(phrases) and words >= 5:
        way_in = "--documents" if on_command_line.get() else "read_documents()"
        pieces = [phrase.split() for phrase in phrases]
        are_codes = mostly(has_number(piece) for each in pieces for piece in each)
        raise Doubt(
            f"{job.label} looks like sentences, such as {quoted(phrases[:1])}. For baskets of their "
            f"terms, use {way_in}.",
            *[{"separator": " "}] * (are_codes or _are_few_words(pieces)),
            otherwise=f"If they are baskets already, use {spell(layout='basket')}, or give their "
            f"separator, as in {spell(separator=' ')}.",
        )


def _are_few_words(lists: list[list[str]]) -> bool:
    """Sentences keep bringing new words, where a shop's baskets soon repeat theirs."""
    counts = Counter(word for words in lists for word in words)
    return list(counts.values()).count(1) < counts.total() / 10


def _refuse_unsplit(outcome: Outcome, stream: Stream, job: Job) -> None:
    """Items that are lists: most baskets hold just one, or its pieces are items themselves."""
    is_text = stream.separator is not None and stream.layout == "basket"
    are_lone = outcome.entries <= outcome.transactions > 1
    mostly_lone = outcome.entries <= 1.1 * outcome.transactions
    is_inferred = stream.layout == "basket" and not job.is_given("separator")
    marks = _MARKS + (_RARER_MARKS + " " * (is_text and is_inferred)) * mostly_lone
    for mark in marks if mostly_lone or is_inferred or "item" in job.proposed else ():
        holders = outcome.holding(mark)
        if not len(holders):
            continue
        texts = holders.take(from_numpy(spread_out(len(holders), _NAMES_TO_SEE))).to_pylist()
        lists = [list(filter(None, map(str.strip, text.split(mark)))) for text in texts]
        pieces = {piece for each in lists for piece in each}
        known = set(outcome.names.filter(from_numpy(among(outcome.names, pieces))).to_pylist())
        are_items = share(len(each) > 1 and known.issuperset(each) for each in lists) >= 0.5
        do_recur = len(pieces) < len(texts) or share(piece in known for piece in pieces) > 0.5
        are_many = len(holders) > len(outcome.names) / 4
        if mark in _RARER_MARKS:
            are_many &= do_recur
        if (are_lone and are_many) or (mostly_lone and do_recur and are_many) or are_items:
            remedies: list[Options] = [{"split": mark}]
            if is_text and mark in (*SEPARATORS, " "):
                remedies.insert(0, {"separator": mark})
            keep = (
                spell(split="¦") if are_lone and mark != " " else spell(separator=stream.separator)
            )
            raise Doubt(
                f"Items of {job.label} such as {quoted(texts[:1])} look like several.",
                *remedies,
                otherwise=f"{option('separator')} divides a row into cells, and {option('split')} "
                f"a cell into items. If it is one item, use "
                f"{keep if is_text else spell(split='¦')}.",
            )


def _refuse_cut_brackets(outcome: Outcome, job: Job) -> None:
    for opening, closing in _BRACKETS:
        halves = [
            name
            for name in outcome.holding(opening)[:_NAMES_TO_SEE].to_pylist()
            if closing not in name
        ]
        ends = (name for name in outcome.holding(closing).to_pylist() if opening not in name)
        if halves and (end := next(ends, None)):
            raise UnclearLayout(
                f"The items {quoted([halves[0], end])} of {job.label} look like halves of one.",
                otherwise="Quote the cells that hold the separator, or if these are meant, use "
                f"{spell(layout='basket')}.",
            )


def _refuse_other_columns(outcome: Outcome, job: Job, is_across: bool) -> None:
    """Dates, or a cell at one end of each row that is unlike the items: an id, a name, a size."""
    baskets = outcome.baskets
    dates = [next(filter(is_time, basket[:4] + basket[4:][-2:]), None) for basket in baskets[:20]]
    found = list(filter(None, dates)) if share(dates) >= 0.5 else None
    longer = [basket for basket in baskets if len(basket) > 1]
    for ordered in (longer, [basket[::-1] for basket in longer]) if is_across else ():
        if not found and (
            _are_numbered(ordered, ordered is longer) or _stand_apart(ordered, outcome)
        ):
            found = [basket[0] for basket in ordered]
    if found:
        raise UnclearLayout(
            f"Each row of {job.label} holds an id, a date or the like ({quoted(found)}).",
            otherwise=f"Name its {option('layout')}, and such a column as {option('transaction')} "
            f"or in {option('skip_columns')}. If they are items, use {spell(layout='basket')}.",
        )


def _are_numbered(baskets: list[list[str]], is_start: bool) -> bool:
    """Whether the first items are numbers or codes that are unlike the next ones, or count up."""
    form = form_of(baskets[-1][0]) if baskets else ""
    if len(baskets) > 2 and form_of(baskets[0][0]) != form:
        baskets = baskets[1:]  # It may be a header that the rows are too wide for.
    if len(baskets) < 3 - is_start or not has_number(form):
        return False
    if not mostly(form_of(basket[0]) == form for basket in baskets):
        return False
    if share(form_of(basket[1]) == form for basket in baskets) < 0.5:
        return True
    numbers = [int("".join(filter(str.isdecimal, basket[0]))[-18:] or 0) for basket in baskets]
    return len(baskets) > 2 and mostly(after - before == 1 for before, after in pairwise(numbers))


def _stand_apart(baskets: list[list[str]], outcome: Outcome) -> bool:
    """Whether the first items are never found further on, although the others move about."""
    firsts = Counter(basket[0] for basket in baskets)
    others = Counter(item for basket in baskets for item in basket[1:])
    if len(baskets) < 6 or len(firsts) < 3 or len(baskets) < 0.9 * len(outcome.baskets):
        return False
    if not mostly(basket[0] not in others for basket in baskets):
        return False
    further = {item for basket in baskets for item in basket[2:]}
    do_move = share(basket[1] in further for basket in baskets) >= 0.3
    do_recur = share(others[item] > 1 for item in others.elements()) >= 0.6
    # In sorted baskets of many rare items, a sample may show the ends apart by chance.
    is_certain = len(firsts) <= len(baskets) / 2 or len(baskets) >= outcome.transactions * 0.9
    are_unique = np.count_nonzero(outcome.counts == 1) >= 0.8 * outcome.transactions
    return (are_unique and do_recur) or (do_move and do_recur and is_certain)


def _veto_guess(outcome: Outcome, stream: Stream, job: Job) -> None:
    """What a layout that is only proposed must show. No user sees these doubts."""
    cells, size = sum(job.ledger.cells), outcome.transactions
    is_ample = outcome.entries >= 30
    if not outcome.entries:
        raise Doubt("There are no items.")
    if stream.layout != "table" and is_ample and len(outcome.names) > 0.9 * outcome.entries:
        raise Doubt("The items do not recur.")
    if stream.layout == "basket" and outcome.entries < 0.85 * cells:
        raise Doubt("Rows repeat their values, as those of a table do.")
    if stream.layout != "lines":
        return
    if cells <= size and (is_ample or not job.from_file):
        raise Doubt("The key groups no rows.")
    if outcome.entries - size < 0.45 * (cells - size):
        raise Doubt("Most lines only repeat an item of their order.")
    longer = [basket for basket in outcome.baskets if len(basket) > 1]
    if len(longer) > 2 and mostly(map(_counts_up, longer)):
        raise Doubt("The items are the lines' numbers.")


def _counts_up(basket: list[str]) -> bool:
    numbers = sorted(int(item) for item in basket if item.isdecimal() and len(item) < 9)
    return (
        len(numbers) == len(basket) and len(set(np.diff(numbers))) == 1 and numbers[0] in (0, 1, 10)
    )
