"""Mining a generated file with `scan` under a memory cap, against `read`; and Spark against MLlib.

python -m benchmarks.scale disk --gigabytes 4 --max-memory 500MB
python -m benchmarks.scale spark --min-count 10 --copies 1 [--file retail.dat.gz]
python -m benchmarks.scale spark-sequences --min-count 2300 [--file fifa.txt.gz]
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
from benchmarks import generated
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
    from pyspark.ml.fpm import FPGrowth
    from pyspark.sql import functions

    import basketry.spark

    data = bk.read(options.file) if options.file else bk.datasets.quest()
    baskets = pa.table({"items": pa.chunked_array([data.to_arrow()] * options.copies)})
    frame = on_spark(baskets, folder)

    def ours(count: int) -> Any:
        return basketry.spark.mine_itemsets(frame, item="items", min_count=count)

    def mllib(count: int) -> Any:
        model = FPGrowth(minSupport=(count - 0.5) / len(baskets))
        return model.fit(frame).freqItemsets.toDF("items", "count")

    race_on_spark(ours, mllib, functions.col("items"), len(baskets) // 20, options)


def spark_sequences(folder: Path, options: argparse.Namespace) -> None:
    from pyspark.ml.fpm import PrefixSpan
    from pyspark.sql import functions

    import basketry.spark

    column = bk.read_sequences(options.file).to_arrow() if options.file else generated.visits()
    sequences = pa.table({"sequence": pa.chunked_array([column] * options.copies)})
    frame = on_spark(sequences, folder)

    def ours(count: int) -> Any:
        return basketry.spark.mine_sequences(frame, min_count=count)

    def mllib(count: int) -> Any:
        # By default it stops at ten items.
        model = PrefixSpan(minSupport=(count - 0.5) / len(sequences), maxPatternLength=2**31 - 1)
        return model.findFrequentSequentialPatterns(frame).toDF("sequence", "count")

    easy = int(np.sort(bk.read_sequences(column).counts)[-10:][0]) * options.copies
    race_on_spark(ours, mllib, functions.flatten("sequence"), easy, options)


def on_spark(table: pa.Table, folder: Path) -> Any:
    from pyspark.sql import SparkSession

    pq.write_table(table, folder / "data.parquet", row_group_size=len(table) // 4 + 1)
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.memory": "8g",
    }
    session = SparkSession.builder.master("local[*]").config(map=settings).getOrCreate()
    session.sparkContext.setLogLevel("ERROR")
    return session.read.parquet(str(folder / "data.parquet"))


def race_on_spark(
    ours: Any, mllib: Any, items: Any, easy: int, options: argparse.Namespace
) -> None:
    """Both read one Parquet file, and produce every row. A run at an `easy` count goes first."""
    from pyspark.sql import functions

    totals = functions.count("*"), functions.sum("count"), functions.sum(functions.size(items))
    answers = set()
    for miner in (ours,) if options.alone else (ours, mllib):
        miner(easy).agg(*totals).first()
        start = time.perf_counter()
        answers.add(found := tuple(miner(options.min_count * options.copies).agg(*totals).first()))
        seconds = time.perf_counter() - start
        print(f"{miner.__name__:6} | {seconds:.1f} s | rows, counts, items: {found}", flush=True)
    if len(answers) > 1:
        sys.exit("The answers differ.")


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
    for name, race, count in (("spark", spark, 10), ("spark-sequences", spark_sequences, 100)):
        against = races.add_parser(name)
        against.set_defaults(race=race)
        against.add_argument("--file", help="By default, the data is generated.")
        against.add_argument("--min-count", type=int, default=count, help="For each copy.")
        against.add_argument("--copies", type=int, default=1)
        against.add_argument("--alone", action="store_true", help="Leave MLlib out.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.temp_dir) as folder:
        options.race(Path(folder), options)


if __name__ == "__main__":
    main()
