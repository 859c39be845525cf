"""What an update costs beside mining again, and how often it needs the history.

Run as `python -m benchmarks.tracking [FOLDER] [--days FOLDER]`. The first folder holds the FIMI
file retail, and the second Online Retail with a file for each day. Generated data stands in for
either. Every tracker is checked against a fresh mining.
"""

import argparse
import gzip
import tempfile
import time
from collections.abc import Callable
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import basketry as bk

COPIES, UPDATES, WINDOW = 100, 30, 120
ONLINE_RETAIL = {
    "transaction": "InvoiceNo",
    "item": "StockCode",
    "quantity": "Quantity",
    "returns": "drop",
}
GENERATED = {"transaction": "order", "item": "sku", "quantity": "units", "returns": "drop"}


def timed(work: Callable[[], Any], runs: int = 3) -> tuple[np.ndarray, Any]:
    """The least wall time and the least processor time, and the last result."""
    times = []
    for _ in range(runs):
        start = time.perf_counter(), time.process_time()
        result = work()
        times.append(np.subtract((time.perf_counter(), time.process_time()), start))
    return np.min(times, axis=0), result


def check(found: bk.Itemsets, expected: bk.Itemsets) -> None:
    ours, theirs = ({(*row.items, row.count) for row in sets} for sets in (found, expected))
    assert ours == theirs, "the tracker differs from a fresh mining"


def retail_text(folder: Path | None) -> bytes:
    if folder is None:
        baskets = bk.datasets.quest(88_000, 4_000).to_arrow().to_pylist()
        return "".join(" ".join(map(str, basket)) + "\n" for basket in baskets).encode()
    path = next(folder.glob("retail.dat*"))
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def add_one_percent(folder: Path | None, scratch: Path) -> None:
    old, new, saved = (scratch / name for name in ("old.dat", "new.dat", "state.parquet"))
    new.write_bytes(text := retail_text(folder))
    old.write_bytes(text * COPIES)

    def in_memory(tracker: bk.Tracker) -> bk.Itemsets:
        (tracker := copy(tracker)).update(new)
        return tracker.itemsets()

    def on_disk() -> bk.Itemsets:
        (tracker := bk.Tracker.load(saved)).update(new)
        tracker.save(scratch / "next.parquet")
        return tracker.itemsets()

    print(f"Adding 1% to {COPIES} copies of retail; seconds of wall and processor time")
    for support in (0.01, 0.001, 0.0002):
        again, expected = timed(partial(bk.mine_itemsets, [old, new], min_support=support))
        first, tracker = timed(partial(bk.track, old, min_support=support), runs=1)
        tracker.save(saved)
        print(f"  support {support}: {len(expected):,} itemsets, {saved.stat().st_size:,} bytes")
        print(f"    {'read and mine again':<24}{again[0]:7.3f}{again[1]:7.3f}")
        print(f"    {'track':<24}{first[0]:7.3f}{first[1]:7.3f}")
        jobs = {"update": partial(in_memory, tracker), "load, update and save": on_disk}
        for job, work in jobs.items():
            seconds, found = timed(work)
            check(found, expected)
            wall, processor = again / seconds
            print(
                f"    {job:<24}{seconds[0]:7.3f}{seconds[1]:7.3f}{wall:7.1f}x{processor:7.1f}x",
                flush=True,
            )


def generated_days(scratch: Path) -> list[Path]:
    lines = bk.datasets.order_lines(20_000).to_pandas()
    for day, part in lines.groupby(lines["placed"].dt.date):
        part.to_csv(scratch / f"{day}.csv", index=False)
    return sorted(scratch.glob("*.csv"))


def daily_updates(days: list[Path], reading: dict[str, str]) -> None:
    print(f"The last {UPDATES} of {len(days)} days, one at a time; mean seconds of an update")
    start = len(days) - UPDATES
    for window in (None, WINDOW):
        for support in (0.03, 0.02, 0.01):
            held = days[start - (window or start) : start]
            tracker, seconds = bk.track(held, min_support=support, **reading), np.zeros(2)
            for day in days[start:]:
                expired = held[0] if window else None
                seconds += timed(partial(tracker.update, day, expired, held), runs=1)[0] / UPDATES
                held = [*held[bool(window) :], day]
            expected = bk.mine_itemsets(bk.read(held, **reading), min_support=support)
            check(tracker.itemsets(), expected)
            print(
                f"  {f'window of {window}' if window else 'growing':<15}support {support:<6}"
                f"{len(expected):>7,} itemsets{tracker.history_reads:>3} needed the history"
                f"{seconds[0]:7.3f}{seconds[1]:7.3f}",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--days", type=Path)
    parser.add_argument("--only", choices=("speed", "days"))
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if asked.only != "days":
            if not asked.folder:
                print("Generated data stands in for retail.")
            add_one_percent(asked.folder, Path(name))
        if asked.only != "speed" and asked.days:
            daily_updates(sorted(asked.days.glob("*.csv")), ONLINE_RETAIL)
        elif asked.only != "speed":
            print("Generated data stands in for Online Retail.")
            daily_updates(generated_days(Path(name)), GENERATED)
