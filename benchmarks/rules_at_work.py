"""How long it takes to judge rules and to use them, and a race against mlxtend.

Run as `python -m benchmarks.rules_at_work [FOLDER]`. The folder holds the FIMI files retail and
mushroom; without one, generated data stands in for them. Times are the best of a few warm runs.
"""

import argparse
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import basketry as bk
from benchmarks.timing import best_time


def load(folder: Path | None, name: str) -> bk.Transactions:
    if folder:
        return bk.read(next(folder.glob(f"{name}.dat*")))
    if name == "retail":
        return bk.datasets.quest(88_000, 4_000)
    return bk.datasets.quest(8_000, 120, 20, patterns=30, pattern_length=8)


def report(job: str, work: Callable[[], object]) -> None:
    print(f"  {job:<44}{best_time(work)[0] * 1000:>10.2f} ms", flush=True)


def most_frequent_rules(data: bk.Transactions, wanted: int) -> bk.Rules:
    count = data.total // 2
    while len(rules := bk.mine_rules(data, min_count=count)) < wanted and count > 1:
        count = int(count * 0.85)
    return rules.filter(min_count=int(np.sort(rules.counts)[-wanted:][0])).head(wanted)


def judge(folder: Path | None) -> None:
    for name in ("retail", "mushroom"):
        data = load(folder, name)
        rules = most_frequent_rules(data, 1_000_000)
        print(f"{len(rules):,} rules of {name}")
        report("all 35 measures", rules.with_measures)
        report("significant()", rules.significant)
        report("adjust()", rules.adjust)
        report("non_redundant()", rules.non_redundant)
        report("evaluate()", partial(rules.evaluate, data))
        with tempfile.TemporaryDirectory() as scratch:
            for kind in ("csv", "jsonl", "parquet"):
                path = Path(scratch, f"rules.{kind}")
                report(f"save() as {kind}", partial(rules.save, path))
            report("load()", partial(bk.Rules.load, path))


def recommend(folder: Path | None) -> None:
    data = load(folder, "retail")
    rules, baskets = most_frequent_rules(data, 100_000), data.take(np.arange(100_000) % len(data))
    print(f"{len(rules):,} rules of retail")
    report("100,000 baskets, with building the index", lambda: replace(rules).recommend(baskets))
    some = baskets.to_arrow()[:1000].to_pylist()
    seconds, _ = best_time(lambda: [rules.recommend([basket]) for basket in some])
    print(f"  {'one basket, the mean of 1,000':<44}{seconds:>10.2f} ms")


def race(folder: Path | None) -> None:
    """Frames in and out. Of mlxtend's miners, fpgrowth is the fastest on these files."""
    from mlxtend import frequent_patterns as theirs

    from basketry import mlxtend as ours

    def compare(job: str, function: str, *arguments: object, **options: object) -> None:
        (seconds, found), (their_seconds, expected) = (
            best_time(partial(getattr(library, function), *arguments, **options))
            for library in (ours, theirs)
        )
        assert agree(found, expected), f"{job}: the answers differ"
        print(
            f"{job:<32}{len(found):>9,} rows{seconds * 1000:>8.1f} ms"
            f"{their_seconds / seconds:>7.1f}x mlxtend's {function}",
            flush=True,
        )

    def agree(found: pd.DataFrame, expected: pd.DataFrame) -> bool:
        keys = [name for name in found if found[name].dtype == object]
        rows = {row: at for at, row in enumerate(zip(*map(found.get, keys), strict=True))}
        order = [rows[row] for row in zip(*map(expected.get, keys), strict=True)]
        numbers = found.drop(columns=keys).iloc[order], expected.drop(columns=keys).astype(float)
        return len(found) == len(expected) and np.allclose(*numbers)

    for name, for_itemsets, for_rules in [("retail", 88, 88), ("mushroom", 813, 2437)]:
        data = load(folder, name)
        flags = ours.TransactionEncoder().fit_transform(data.to_arrow().to_pylist())
        frame = pd.DataFrame(flags, copy=False)
        # mlxtend can lose what sits exactly on a threshold, so these lie just below theirs.
        support = (for_itemsets - 0.5) / len(data)
        compare(f"itemsets of {name} at {for_itemsets}", "fpgrowth", frame, support)
        itemsets = ours.fpgrowth(frame, (for_rules - 0.5) / len(data))
        job = f"rules of {name} at {for_rules}"
        compare(job, "association_rules", itemsets, min_threshold=0.5 - 1e-9)


PARTS = {"judge": judge, "recommend": recommend, "mlxtend": race}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--only", choices=PARTS)
    asked = parser.parse_args()
    if not asked.folder:
        print("Generated data stands in for retail and mushroom.")
    for part in [asked.only] if asked.only else PARTS:
        PARTS[part](asked.folder)
