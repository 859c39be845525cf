"""One run of the command: read, mine, and write the lines, shorter ones first."""

import shutil
import sys
from collections.abc import Iterable
from contextlib import ExitStack, nullcontext
from tempfile import SpooledTemporaryFile
from typing import IO

from basketry.borgelt import targets
from basketry.borgelt.appearances import Appearances, Side, read_appearances
from basketry.borgelt.arguments import Settings
from basketry.borgelt.lines import Formatter, Lines
from basketry.borgelt.loading import RecordFile, rereadable
from basketry.common.errors import InputError
from basketry.common.files import atomic_output, discarding, writing_temporaries
from basketry.common.threads import usable_cores
from basketry.data import Dataset
from basketry.mining.framework.resources import Resources
from basketry.reading.records import Dialect, read_records

_SPOOL_BYTES = 1 << 20


def carry_out(settings: Settings) -> list[str]:
    """Write the results, and return what there is to say about them."""
    infile, outfile, *appfile = settings.files
    dialect = Dialect(
        settings.blanks, settings.field_separators, settings.record_separators, settings.comments
    )
    appearances = read_appearances(appfile[0], dialect) if appfile else Appearances()
    with ExitStack() as stack:
        output = (
            sys.stdout.buffer if outfile == "-" else stack.enter_context(atomic_output(outfile))
        )
        data: Dataset
        whole: Dataset
        if settings.on_disk or settings.frugal:
            data = whole = RecordFile(stack.enter_context(rereadable(infile)), dialect)
            if not settings.on_disk:
                data = whole.load(whole.counts >= targets.rarest_needed(settings, whole.total))
        else:
            data = whole = read_records(infile, dialect)
        if data.total == 0:
            raise InputError(
                f"{'Standard input' if infile == '-' else infile} has no transactions."
            )
        resources = Resources(
            threads=1 if settings.frugal else usable_cores(), progress=not output.isatty()
        )
        found = targets.find(settings, data, whole, appearances, resources)
        rows, longest = _write(
            found, Formatter(settings, whole, output.isatty()), settings.min_length, output
        )
    messages = [f"Transactions: {whole.total:,}. Items: {len(whole.names):,}. Results: {rows:,}."]
    if rows == 0:
        messages.append(_why_empty(settings, whole, appearances))
    if longest == settings.max_length and "n" not in settings.given:
        messages.append(
            f"Results reach the default of {longest} items; longer ones may exist. Raise -n."
        )
    if idle := settings.without_effect():
        messages.append(f"Without effect on this target and measure: {' '.join(idle)}.")
    return messages


def _write(
    found: Iterable[Lines], formatter: Formatter, shortest: int, output: IO[bytes]
) -> tuple[int, int]:
    """Write the shortest lines at once, and spool the others. Return their number and longest."""
    rows, longest, spools = 0, 0, {shortest: output}
    with ExitStack() as stack:
        for lines in found:
            rows += int(lines.is_kept.sum())
            for length, text in formatter.texts(lines):
                if length not in spools:
                    spool = SpooledTemporaryFile(_SPOOL_BYTES)  # noqa: SIM115
                    spools[length] = stack.enter_context(discarding(spool))
                with nullcontext() if length == shortest else writing_temporaries():
                    spools[length].write(text)
                longest = max(longest, length)
        for length in sorted(spools)[1:]:
            with writing_temporaries():
                spools[length].seek(0)
            shutil.copyfileobj(spools[length], output, _SPOOL_BYTES)
            spools[length].close()
    output.flush()
    return rows, longest


def _why_empty(settings: Settings, data: Dataset, appearances: Appearances) -> str:
    counts = data.counts[appearances.allowed(data.names, Side.EITHER)]
    if len(counts) == 0:
        return "There are no items to mine. Check the separators, and the appearances if any."
    if (best := int(counts.max())) < targets.min_count_of(settings, data.total):
        return (
            f"No item is frequent. The commonest is in {best:,} of {data.total:,} transactions "
            f"({100 * best / data.total:.3g}%): lower -s, or check the separators."
        )
    return "Some items are frequent, but no result meets all limits. Try a lower -s, -c, -m or -d."
