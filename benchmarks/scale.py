"""Mining a generated file with `scan` under a memory cap, against `read`; and Spark against MLlib.

python -m benchmarks.scale disk --gigabytes 4 --max-memory 500MB
python -m benchmarks.scale spark --min-count 10 --copies 1 [--file retail.dat.gz]
"""

import argparse
import hashlib
import multiprocessing
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

import basketry as bk
from benchmarks.timing import peak_bytes


def write_baskets(path: Path, size: float) -> None:
    """Each basket joins two of a million short ones, so that hardly any two are equal."""
    halves = bk.datasets.quest(1_000_000, mean_length=5).map_items(lambda item: f"sku-{item:05}")
    texts = pc.binary_join(halves.to_arrow(), ",")
    texts, random = texts.filter(pc.not_equal(texts, "")), np.random.default_rng(0)
    endings = pc.binary_join_element_wise(texts, "", "\n")
    with path.open("wb") as file:
        while file.tell() < size:
            first, second = random.integers(len(texts), size=(2, 100_000))
            lines = pc.binary_join_element_wise(texts.take(first), endings.take(second), ",")
            file.write(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()])


def run(path: Path, on_disk: bool, max_memory: str | None, options: argparse.Namespace) -> str:
    bk.mine_itemsets([[0, 1]], min_count=1)  # Loads the kernels.
    start = time.perf_counter()
    data = bk.scan(path, max_memory=max_memory, temp_dir=path.parent) if on_disk else bk.read(path)
    middle = time.perf_counter()
    found = bk.mine_itemsets(data, min_support=options.min_support, kind=options.kind)
    end, peak = time.perf_counter(), peak_bytes()
    digest = hashlib.sha256(repr(sorted(found)).encode()).hexdigest()[:12]
    return (
        f"{len(data):,} baskets | reading {middle - start:.1f} s | mining {end - middle:.1f} s | "
        f"peak {peak / 1e6:,.0f} MB | {len(found):,} sets | digest {digest}"
    )


def apart(function: Any, *arguments: Any) -> Any:
    """In a new process, whose peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def disk(folder: Path, options: argparse.Namespace) -> None:
    path = folder / "baskets.csv"
    apart(write_baskets, path, options.gigabytes * 1e9)
    print(f"{path.stat().st_size / 1e9:.2f} GB", flush=True)
    ways = {"read": (False, None), "scan": (True, None), "capped": (True, options.max_memory)}
    for way in options.ways:
        print(f"{way:6} | {apart(run, path, *ways[way], options)}", flush=True)


def spark(folder: Path, options: argparse.Namespace) -> None:
    """Both read one Parquet file, and produce every row. A small run of each goes first."""
    from pyspark.ml.fpm import FPGrowth
    from pyspark.sql import SparkSession, functions

    import basketry.spark

    data = bk.read(options.file) if options.file else bk.datasets.quest()
    baskets = pa.table({"items": pa.chunked_array([data.to_arrow()] * options.copies)})
    pq.write_table(baskets, folder / "baskets.parquet", row_group_size=len(baskets) // 4 + 1)
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.memory": "8g",
    }
    session = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
    session.sparkContext.setLogLevel("ERROR")
    frame = session.read.parquet(str(folder / "baskets.parquet"))

    def ours(count: int) -> Any:
        return basketry.spark.mine_itemsets(frame, item="items", min_count=count)

    def mllib(count: int) -> Any:
        model = FPGrowth(minSupport=(count - 0.5) / len(baskets))
        return model.fit(frame).freqItemsets.toDF("items", "count")

    totals = functions.count("*"), functions.sum("count"), functions.sum(functions.size("items"))
    for miner in (ours,) if options.alone else (ours, mllib):
        miner(len(baskets) // 20).agg(*totals).first()
        start = time.perf_counter()
        found = tuple(miner(options.min_count * options.copies).agg(*totals).first())
        seconds = time.perf_counter() - start
        print(f"{miner.__name__:6} | {seconds:.1f} s | sets, counts, items: {found}", flush=True)
    session.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--temp-dir")
    races = parser.add_subparsers(required=True)
    on_disk = races.add_parser("disk")
    on_disk.set_defaults(race=disk)
    on_disk.add_argument("--gigabytes", type=float, default=0.4)
    on_disk.add_argument("--max-memory", default="500MB")
    on_disk.add_argument("--min-support", type=float, default=0.001)
    on_disk.add_argument("--kind", default="frequent")
    on_disk.add_argument("--ways", nargs="+", default=["read", "scan", "capped"])
    on_spark = races.add_parser("spark")
    on_spark.set_defaults(race=spark)
    on_spark.add_argument("--file", help="By default, 100,000 generated baskets.")
    on_spark.add_argument("--min-count", type=int, default=10, help="For each copy.")
    on_spark.add_argument("--copies", type=int, default=1)
    on_spark.add_argument("--alone", action="store_true", help="Leave MLlib out.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.temp_dir) as folder:
        options.race(Path(folder), options)


if __name__ == "__main__":
    main()
