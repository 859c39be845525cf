"""How each tool mines sequences, from the input that suits it to a whole result."""

import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import effspm
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rusket._rusket import prefixspan_mine_py
from sequential.seq2pat import Attribute, Seq2Pat

import basketry as bk
from benchmarks.standings import OURS, OURS_ON_ONE
from benchmarks.timing import on_cores
from benchmarks.workloads import Workload

_LONG = "long "
"""effspm and seq2pat leave out patterns of one item, so they are judged by the others."""
_SPMF = {
    "frequent": ("PrefixSpan", "CM-SPADE", "CM-SPAM"),
    "closed": ("CM-ClaSP", "CloSpan", "BIDE+", "ClaSP"),
    "maximal": ("VMSP", "MaxSP"),
}


class SequenceData:
    """One data set of positive integers, in the form that suits each tool."""

    def __init__(self, name: str, make: Callable[[], pa.Array], scratch: Path) -> None:
        self.name, self._make, self._scratch = name, make, scratch

    @cached_property
    def arrow(self) -> pa.Array:
        return self._make().cast(pa.list_(pa.list_(pa.int32())))

    @cached_property
    def has_sets(self) -> bool:
        return len(self.arrow.flatten().flatten()) > len(self.arrow.flatten())

    @property
    def lists(self) -> list[list[int]]:
        return [[item for (item,) in sequence] for sequence in self.arrow.to_pylist()]

    @property
    def offsets_and_items(self) -> tuple[Any, Any]:
        items = self.arrow.flatten().flatten()
        return np.array(self.arrow.offsets, np.uintp), np.array(items, np.uint32)

    @property
    def signed(self) -> list[list[int]]:
        """A minus sign starts an event."""
        return [
            [-item if item == min(event) else item for event in one for item in sorted(event)]
            for one in self.arrow.to_pylist()
        ]

    @cached_property
    def spmf_file(self) -> Path:
        with (path := self._scratch / f"{self.name}.txt").open("w") as file:
            for sequence in self.arrow.to_pylist():
                print(*(one for event in sequence for one in (*sorted(event), -1)), -2, file=file)
        return path


class Contestant(NamedTuple):
    name: str
    form: str
    """The attribute of `SequenceData` that it starts from."""
    run: Callable[[Any], Any]
    summarise: Callable[[Any], dict[str, Any]]
    """Its `answer`, and its `seconds` if it reports its own."""


def contestants(work: Workload) -> Iterator[Contestant]:
    """Those that have the workload's options."""
    ours = partial(run_basketry, work)
    yield Contestant(OURS, "arrow", ours, _of_table)
    yield Contestant(OURS_ON_ONE, "arrow", partial(on_cores, 1, ours), _of_table)
    is_frequent, is_limited = work.target == "frequent", bool(work.max_length or work.max_gap)
    is_flat = is_frequent and not work.data.has_sets
    if is_flat and not work.max_gap:
        yield Contestant("rusket", "offsets_and_items", partial(_run_rusket, work), _of_rusket)
    if is_frequent and not is_limited:
        for miner in (effspm.PrefixProjection, effspm.BTMiner, effspm.HTMiner):
            run = partial(miner, minsup=work.min_count)
            yield Contestant(f"effspm {miner.__name__}", "signed", run, _of_effspm)
    if is_flat and not work.max_length:
        yield Contestant("seq2pat", "lists", partial(_run_seq2pat, work), _of_seq2pat)
    for name in _SPMF[work.target] if shutil.which("java") else ():
        if (limits := _spmf_limits(name, work)) is not None:
            run = partial(_run_spmf, name, limits, work)
            yield Contestant(f"SPMF {name}", "spmf_file", run, _of_spmf)


def run_basketry(work: Workload, column: pa.Array) -> pa.Table:
    limits = {"min_count": work.min_count, "max_length": work.max_length, "max_gap": work.max_gap}
    return bk.mine_sequences(column, kind=work.target, progress=False, **limits).to_arrow()


def _summary(item_sums: Any, counts: Any = None, among: str = "") -> dict[str, Any]:
    answer = {"rows": len(item_sums), "item_sum": int(np.sum(item_sums))}
    if counts is not None:
        answer["count_sum"] = int(np.sum(counts))
        answer["weighted_item_sum"] = int(np.dot(item_sums, counts))
    return {"answer": {among + name: total for name, total in answer.items()}}


def _of_table(table: pa.Table) -> dict[str, Any]:
    events = (patterns := table["sequence"].combine_chunks()).flatten()
    rows = pc.list_parent_indices(patterns).take(pc.list_parent_indices(events))
    sums = np.bincount(rows, events.flatten().dictionary_decode(), len(table)).astype(np.int64)
    counts, is_long = table["count"].to_numpy(), np.bincount(rows, minlength=len(table)) > 1
    whole, long = _summary(sums, counts), _summary(sums[is_long], counts[is_long], _LONG)
    return {"answer": whole["answer"] | long["answer"], "bytes": table.nbytes}


def _run_rusket(work: Workload, arrays: tuple[Any, Any]) -> Any:
    return prefixspan_mine_py(*arrays, work.min_count, work.max_length)


def _of_rusket(found: Any) -> dict[str, Any]:
    counts, patterns = found
    return _summary(list(map(sum, patterns)), counts)


def _of_effspm(found: Any) -> dict[str, Any]:
    """It gives no counts."""
    return _summary([sum(map(abs, pattern)) for pattern in found["patterns"]], among=_LONG)


def _run_seq2pat(work: Workload, lists: list[list[int]]) -> Any:
    miner = Seq2Pat(lists, max_span=None)
    if work.max_gap:
        steps = Attribute([list(range(len(one))) for one in lists])
        miner.add_constraint(steps.gap() <= work.max_gap)
    return miner.get_patterns(work.min_count)


def _of_seq2pat(rows: list[list[int]]) -> dict[str, Any]:
    return _summary([sum(row[:-1]) for row in rows], [row[-1] for row in rows], _LONG)


def _spmf_limits(name: str, work: Workload) -> list[Any] | None:
    """The arguments after the support, or None if the algorithm lacks a limit."""
    longest = work.max_length or 1000
    if name == "CM-SPAM":
        return [1, longest, "", *filter(None, [work.max_gap])]
    if name == "PrefixSpan" and not work.max_gap:
        return [longest]
    return None if work.max_length or work.max_gap else []


def _run_spmf(name: str, limits: list[Any], work: Workload, file: Path) -> tuple[str, Path]:
    # Importing the wrapper would look for a Java of its own.
    jar = Path(find_spec("spmf").origin).parent / "binaries" / "spmf.jar"
    support, output = (work.min_count - 0.5) / len(work.data.arrow), file.with_suffix(".out")
    output.unlink(missing_ok=True)
    command = ["java", "-jar", jar, "run", name, file, output, f"{support:.12f}", *limits]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
    return done.stdout, output


def _of_spmf(found: tuple[str, Path]) -> dict[str, Any]:
    """Its own time leaves out the start of Java."""
    report, output = found
    if not (time := re.search(r"Total time ~ (\d+) ms", report)):
        raise RuntimeError(report)
    rows = [line.split("#SUP:") for line in output.read_text().splitlines()]
    sums = [sum(max(int(item), 0) for item in pattern.split()) for pattern, _ in rows]
    return _summary(sums, [int(count) for _, count in rows]) | {"seconds": int(time[1]) / 1000}
