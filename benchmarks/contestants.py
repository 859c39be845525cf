"""How each tool does a workload, from the input that suits it to a whole result."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import fastapriori
import fim
import mlxtend.frequent_patterns
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import rusket

import basketry as bk
from benchmarks.standings import OURS, OURS_ON_ONE
from benchmarks.timing import on_cores
from benchmarks.workloads import Workload

OURS_FROM_LISTS = "basketry, lists"


@dataclass(frozen=True)
class Contestant:
    name: str
    form: str
    """The attribute of `Data` that it starts from."""
    run: Callable[[Any], Any]
    counts: Callable[[Any], Any]
    """The count of each row of its result; for a `count` workload, the number of sets."""


def contestants(work: Workload) -> Iterator[Contestant]:
    ours = (
        (lambda table: table["itemsets"].to_numpy().sum())
        if work.target == "count"
        else _count_column
    )
    yield Contestant(OURS, "arrow", partial(run_basketry, work), ours)
    yield Contestant(OURS_ON_ONE, "arrow", partial(on_cores, 1, run_basketry, work), ours)
    yield Contestant(OURS_FROM_LISTS, "lists", partial(run_basketry, work), ours)
    for miner in (fim.apriori,) if work.target == "apriori" else (fim.eclat, fim.fpgrowth):
        run = partial(_run_pyfim, miner, work)
        yield Contestant(f"pyfim {miner.__name__}", "lists", run, partial(_pyfim_counts, work))
    from_supports = partial(_counts_from_supports, work)
    if work.target in ("frequent", "rules"):
        for miner in (rusket.eclat, rusket.fpgrowth):
            run = partial(_run_frames, miner, rusket.association_rules, work)
            yield Contestant(f"rusket {miner.__name__}", "sparse", run, from_supports)
        run = partial(_run_fastapriori, work)
        yield Contestant("fastapriori", "lines", run, partial(_fastapriori_counts, work))
    if work.target in ("frequent", "rules", "maximal"):
        patterns = mlxtend.frequent_patterns
        miner = patterns.fpmax if work.target == "maximal" else patterns.fpgrowth
        run = partial(_run_frames, miner, patterns.association_rules, work)
        yield Contestant("mlxtend", "one_hot", run, from_supports)


def run_basketry(work: Workload, data: Any) -> pa.Table:
    options = {"max_length": work.max_length, "progress": False}
    if work.target == "count":
        return bk.survey(data, min_counts=[work.min_count], **options).to_arrow()
    options["min_count"] = work.min_count
    if work.target == "rules":
        return bk.mine_rules(data, min_confidence=work.min_confidence, **options).to_arrow()
    if work.target == "apriori":
        return bk.mine_itemsets(data, algorithm="apriori", **options).to_arrow()
    return bk.mine_itemsets(data, kind=work.target, **options).to_arrow()


def checksums(work: Workload, table: pa.Table) -> tuple[int, ...]:
    if work.target == "count":
        return (pc.sum(table["itemsets"]).as_py(),)
    sets, counts = table.column(0).combine_chunks(), _count_column(table)
    items = sets.flatten().dictionary_decode().to_numpy()
    return len(counts), int(counts.sum()), int(items @ counts.repeat(pc.list_value_length(sets)))


def _count_column(table: pa.Table) -> Any:
    return table["count"].to_numpy()


def _run_pyfim(miner: Callable[..., Any], work: Workload, lists: Any) -> Any:
    options: dict[str, Any] = {"supp": -work.min_count, "report": "a"}
    if work.max_length:
        options["zmax"] = work.max_length
    if work.target == "rules":
        return miner(lists, "r", conf=100 * work.min_confidence, zmin=2, mode="o", **options)
    if work.target == "count":
        options["report"] = "#"
    return miner(
        lists, {"closed": "c", "maximal": "m", "generators": "g"}.get(work.target, "s"), **options
    )


def _pyfim_counts(work: Workload, found: Any) -> Any:
    return (
        int(sum(found.values())) if work.target == "count" else np.array([row[-1] for row in found])
    )


def _support(work: Workload) -> float:
    """Half a transaction below the threshold, since these tools lose sets that sit right on it."""
    return (work.min_count - 0.5) / len(work.data.arrow)


def _run_frames(
    miner: Callable[..., Any], rules: Callable[..., Any], work: Workload, data: Any
) -> Any:
    sets = miner(data, min_support=_support(work), max_len=work.max_length)
    if work.target != "rules":
        return sets
    least, kept = work.min_confidence - 1e-12, ["support", "confidence", "lift"]
    return rules(sets, len(work.data.arrow), min_threshold=least, return_metrics=kept)


def _counts_from_supports(work: Workload, frame: Any) -> Any:
    if work.target == "rules":  # These tools cannot leave out longer consequents.
        frame = frame[frame["consequents"].map(len) == 1]
    return np.rint(frame["support"].to_numpy(float) * len(work.data.arrow)).astype(int)


def _run_fastapriori(work: Workload, lines: Any) -> list[Any]:
    """It takes one length at a time, and gives each set as all of its rules."""
    found: list[Any] = []
    with contextlib.redirect_stdout(None):
        while len(found) + 2 <= (work.max_length or 50) and (not found or len(found[-1])):
            options = {"k": len(found) + 2, "min_support": _support(work), "sorted_by": None}
            options["min_confidence"] = max(work.min_confidence - 1e-12, 0.0)
            found.append(fastapriori.find_associations(lines, "transaction", "item", **options))
    return found


def _fastapriori_counts(work: Workload, levels: list[Any]) -> Any:
    counts = [level["instances"].to_numpy(int) for level in levels]
    if work.target == "rules":
        return np.concatenate(counts)
    singles = work.data.lines["item"].value_counts().to_numpy()
    sets = [np.sort(level)[::length] for length, level in enumerate(counts, 2)]
    return np.concatenate([singles[singles >= work.min_count], *sets])
