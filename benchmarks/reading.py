"""Order lines from Parquet and CSV to baskets: Basketry against pandas' groupby.

Run as `python benchmarks/reading.py`. Each measurement is a process of its own, so that its peak
memory is its own too.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

import basketry as bk


def write_orders(folder: Path, lines: int, shuffled: bool) -> None:
    """Orders of about ten lines each, from 5,000 products, with text for keys and items."""
    random = np.random.default_rng(0)
    orders = random.integers(lines // 10, size=lines)
    products = (5000 * random.random(lines) ** 3).astype(int)
    order_names = pa.array([f"SO-{number:08}" for number in range(lines // 10)])
    product_names = pa.array([f"product number {number}" for number in range(5000)])
    table = pa.table(
        {
            "order": order_names.take(orders if shuffled else np.sort(orders)),
            "product": product_names.take(products),
            "quantity": random.integers(1, 10, lines),
        }
    )
    pyarrow.parquet.write_table(table, folder / "orders.parquet")
    pyarrow.csv.write_csv(table, folder / "orders.csv", pa.csv.WriteOptions(quoting_style="none"))


def with_basketry(path: Path) -> int:
    return len(bk.read(path, transaction="order", item="product"))


def with_pandas(path: Path) -> int:
    import pandas as pd

    wanted = ["order", "product"]
    if path.suffix == ".csv":
        lines = pd.read_csv(path, usecols=wanted)
    else:
        lines = pd.read_parquet(path, columns=wanted)
    return len(lines.groupby("order")["product"].agg(list))


def measure(route: Callable[[Path], int], small: Path, path: Path) -> tuple[int, float, float]:
    """The baskets found, the seconds taken once warm, and the process's peak in megabytes."""
    route(small)
    start = time.perf_counter()
    baskets = route(path)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return baskets, seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=10_000_000)
    parser.add_argument("--formats", nargs="+", default=["parquet", "csv"])
    parser.add_argument("--shuffled", action="store_true", help="scatter each order's lines")
    parser.add_argument("--alone", action="store_true", help="leave pandas out")
    options = parser.parse_args()
    spawn = multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as small,
        tempfile.TemporaryDirectory() as large,
        ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool,
    ):
        pool.submit(write_orders, Path(small), 1000, True).result()
        pool.submit(write_orders, Path(large), options.lines, options.shuffled).result()
        for ending in options.formats:
            paths = [Path(folder, f"orders.{ending}") for folder in (small, large)]
            baskets, ours, peak = pool.submit(measure, with_basketry, *paths).result()
            print(f"{ending}: {options.lines:,} lines, Basketry {ours:.2f} s, {peak:,.0f} MB")
            if not options.alone:
                expected, theirs, peak = pool.submit(measure, with_pandas, *paths).result()
                assert baskets == expected
                print(f"  pandas {theirs:.2f} s, {peak:,.0f} MB: {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    main()
