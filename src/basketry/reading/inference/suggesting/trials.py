"""For a source that was refused: options that have been tried, and that would read it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError, quoted, spell
from basketry.reading.assembly.whole import finished, joined
from basketry.reading.doubts import Doubt, Options, UnclearLayout
from basketry.reading.formats.delimited import ALIGNED
from basketry.reading.inference.dialect import SEPARATORS
from basketry.reading.inference.outcome import Outcome, judge
from basketry.reading.inference.plain import as_table, plain_reading
from basketry.reading.inference.suggesting.proposals import proposals
from basketry.reading.inference.suggesting.sample import Sample
from basketry.reading.inference.suggesting.vetoes import veto
from basketry.reading.job import COLUMN_OPTIONS, Job
from basketry.reading.tables import Grid, Source, Text

_MOST_TRIALS, _MOST_STEPS = 30, 3
_LOOKS = {
    "basket": "one basket a row",
    "lines": "order lines",
    "onehot": "one-hot data",
    "table": "a table of attributes",
}


class Advice(NamedTuple):
    options: Options
    looks: str
    example: list[object]
    """The items of one transaction that the options give."""

    @property
    def is_plain(self) -> bool:
        """Whether it only takes another of the separators that need no option."""
        return self.options.keys() == {"separator"} and self.options["separator"] in SEPARATORS

    def added_to(self, refusal: InputError) -> InputError:
        cause, otherwise = str(refusal), ""
        if isinstance(refusal, Doubt):
            cause, otherwise = refusal.cause, refusal.otherwise and f"\nIf not: {refusal.otherwise}"
        return InputError(
            f"{cause}\nIt looks like {self.looks} such as "
            f"[{quoted(self.example, 3)}].\n"
            f"If so, read it with: {spell(**self.options)}{otherwise}",
            self.options,
        )


def advice_for(sample: Sample, job: Job) -> Advice | None:
    """None if nothing passes, or if the sample lacks the fault, so that no cure can be tried."""
    found = _Search(sample, job).first_from({}, _MOST_STEPS) if sample.open else None
    return found if found and found.options else None


class _Search:
    """Depth first: a trial that fails leads to the remedies for its own doubt."""

    def __init__(self, sample: Sample, job: Job) -> None:
        self._sample, self._job = sample, job
        self._tried: list[Options] = []

    def first_from(self, options: Options, steps: int) -> Advice | None:
        if options in self._tried or len(self._tried) >= _MOST_TRIALS:
            return None
        self._tried.append(options)
        try:
            return self._trial(options)
        except (pa.ArrowException, UnicodeError):
            return None
        except InputError as refusal:
            for remedy in self._remedies(refusal, options) if steps else ():
                if "separator" in remedy and options.keys() & set(COLUMN_OPTIONS):
                    continue  # It would change what the proposed columns hold.
                if found := self.first_from(self._merged(options, remedy), steps - 1):
                    return found
        return None

    def _trial(self, options: Options) -> Advice:
        job = self._job_with(options)
        stream = plain_reading(self._open(job), job, self._sample.company)
        outcome = Outcome.of(data := joined(stream, job))
        if not outcome.entries:
            raise Doubt("There are no items.")
        judge(outcome, stream, job)
        veto(outcome, stream, job)
        data = finished(data, stream, job)
        if not len(data.rows.items):
            raise Doubt("Returns cancel every sale.")
        some = data.rows_at(np.arange(min(len(data), 5))).to_arrow().to_pylist()
        looks = f"{_LOOKS[stream.layout]}, with transactions"
        looks = "one sequence a row, with items" if job.keeps_order else looks
        return Advice(options, looks, next((one for one in some if one[1:]), some[0]))

    def _remedies(self, refusal: InputError, options: Options) -> Iterator[Options]:
        yield from refusal.remedies if isinstance(refusal, Doubt) else ()
        try:
            job = self._job_with(options)
            source = self._open(job)
            is_open = isinstance(refusal, UnclearLayout) and "layout" not in options
            if is_open and (table := as_table(source, job, self._sample.company)):
                yield from proposals(table, job, isinstance(source, Text | Grid))
        except (InputError, pa.ArrowException, UnicodeError):
            return
        may_be_in_one_cell = isinstance(source, Text) and job.column_names
        if may_be_in_one_cell and not options:
            yield from (
                {"separator": mark} for mark in (*SEPARATORS, ALIGNED, " ", "::", ":", "^", "~")
            )

    def _merged(self, options: Options, remedy: Options) -> Options:
        """What the user gave stays, though lists may grow."""
        merged = dict(options)
        for name, value in remedy.items():
            if name in ("missing", "skip_columns"):
                given = sorted(getattr(self._job, name) or (), key=str)
                merged[name] = list(dict.fromkeys([*given, *options.get(name, ()), *value]))
            elif not self._job.has(name):
                merged[name] = value
        return merged

    def _job_with(self, options: Options) -> Job:
        return self._job.afresh(**options, proposed=frozenset(options), keeps_units=True)

    def _open(self, job: Job) -> Source:
        assert self._sample.open
        return self._sample.open(job)
