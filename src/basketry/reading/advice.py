"""For a table that could be read in several ways: the call that would probably read it."""

import re
from collections.abc import Sequence

from basketry.common.errors import InputError, option, quoted, spell
from basketry.reading.encoding.columns import text_of
from basketry.reading.encoding.numbers import readings_of
from basketry.reading.inference.header import mostly
from basketry.reading.job import Column, Job
from basketry.reading.layouts.basket import holds_lists
from basketry.reading.layouts.bins import are_many_numbers
from basketry.reading.layouts.onehot import count_of
from basketry.reading.tables import Batch
from basketry.transactions.vocabulary import clean

_ORDER = "order|invoice|transaction|trans|txn|basket|receipt|bill|ticket|cart|session|visit|订单"
_PERSON = "customer|member|user|client"
_SUFFIX = r"[\W_]*(?:id|no|nr|num|number|key|#|号)?\.?"
KEY_NAME = re.compile(rf"(?:{_ORDER}|{_PERSON}){_SUFFIX}|^(?:t?id|index|row|no\.?|#)$", re.I)
# The likeliest first.
_KEYS = (rf"^(?:{_ORDER}){_SUFFIX}$", r"^t?id$", rf"^(?:{_PERSON}){_SUFFIX}$")
_ITEMS = (
    "^(?:item|product|goods|商品).*name",
    "descr",
    "item|product|goods|article|商品",
    "sku|code",
)
_OF_A_LINE = r"(?:order(?:ed)?|line|item|product|sales?|sold|purchased?|net)"
_QUANTITY = (
    rf"^(?:{_OF_A_LINE}[\W_]*)?"
    r"(?:quantity|qty|units|menge|anzahl|aantal|quantit[éeàa]|cantidad|quantidade|数量)"
    rf"(?:[\W_]*{_OF_A_LINE})?\.?$"
)
_SAMPLE, _BINS = 1000, 4


def sample_of(batch: Batch, position: int) -> list[str]:
    """The first cells of a column, as text."""
    return [clean(text_of(cell)) for cell in batch.column(position)[:_SAMPLE].to_pylist()]


def ambiguous(batch: Batch, job: Job) -> InputError:
    looks, call = _guess(batch, job)
    return InputError(
        f"{job.label if job.from_file else 'The data'} looks like {looks} "
        f"(columns: {quoted(batch.names, 12)}).\n"
        f"If so, read it with: {spell(**call)}\n"
        f"If not, name its {option('layout')} (basket, lines, onehot or table), "
        f"or its {option('transaction')} and {option('item')} columns."
    )


def _guess(batch: Batch, job: Job) -> tuple[str, dict[str, object]]:
    names = batch.names[:100]
    samples = {name: sample_of(batch, position) for position, name in enumerate(names)}
    keys = list(job.transaction) or _named(names, _KEYS)[:1]
    rest = [name for name in names if name not in keys]
    wordy = [name for name in rest if any(t and not readings_of(t) for t in samples[name])]
    quantities = [
        name
        for name in _named(rest, [_QUANTITY])
        if mostly(bool(readings_of(text)) for text in samples[name])
    ]
    items = [name for name in _named(rest, _ITEMS) if name not in quantities]
    items = items or (wordy if len(names) <= 3 else [])
    repeats = any(len(set(samples.get(key, ()))) < len(samples.get(key, ())) for key in keys)
    keyed: dict[str, object] = {"transaction": keys[0] if len(keys) == 1 else keys} if keys else {}

    if (
        sum(bool(re.search(r"^\d+$|(?:item|product)\W*\d+$", str(n), re.I)) for n in rest) > 1
        and wordy
    ):
        return "one basket a row, under a header", {"layout": "basket", "header": True, **keyed}
    flags = [name for name in rest if all(count_of(text) in (0, 1) for text in set(samples[name]))]
    if len(flags) >= max(3, 0.8 * len(rest)):
        return "one-hot data with other columns", {"layout": "onehot"}
    if not repeats:
        for position, name in enumerate(names):
            if holds_lists(batch.column(position)):
                return "a list of items in each row", {"item": name}
        for name in items:
            for mark in ",;|":
                if sum(mark in text for text in samples[name]) > len(samples[name]) / 4:
                    return "several items in each cell", {"item": name, "split": mark}
    if batch.overflow() or (len(names) == 1 and job.from_file and not keys):
        return "one basket a row, under a header", {"layout": "basket", "header": True, **keyed}
    if not keys and items and len(rest) > 1 and (len(names) == 2 or _named(rest, _ITEMS)):
        keyed = {"transaction": next(name for name in rest if name != items[-1])}
        items = items[-1:]
    if keyed and items:
        days = _named(rest, ["date|day"]) if _named(keys, _KEYS[2:]) and not job.transaction else []
        if days:
            keyed = {"transaction": [*keys, days[0]]}
        call = {**keyed, "item": items[0]}
        if len(quantities) == 1 and job.quantity is None:  # Or returns would count as purchases.
            call["quantity"] = quantities[0]
        return "order lines", call
    if all(text.isdecimal() or not text for name in rest[1:] for text in samples[name]):
        return "a count of each item in each row", {"layout": "onehot"}
    if job.bins is None and any(are_many_numbers(set(samples[name]) - {""}) for name in rest):
        return "a table of attributes", {"layout": "table", "bins": _BINS}
    return "a table of attributes", {"layout": "table"}


def _named(names: Sequence[Column], patterns: Sequence[str]) -> list[Column]:
    return [name for one in patterns for name in names if re.search(one, str(name).strip(), re.I)]
