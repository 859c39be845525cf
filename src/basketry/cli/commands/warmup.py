"""The command that compiles every kernel, by running a tiny job of each kind."""

import tempfile
import time
from pathlib import Path


def warmup() -> None:
    """Compile everything now, so that no later run waits for it. Once is enough."""
    from rich.console import Console

    from basketry.borgelt.warmup import warm_up as warm_up_apriori
    from basketry.mining.warmup import warm_up

    console, started = Console(stderr=True), time.monotonic()
    jobs = {
        "readers": _read,
        "miners": warm_up,
        "tools for rules": _use_rules,
        "tools for sequences": _use_sequences,
        "analyses": _analyse,
        "classifiers": _classify,
        "apriori command": warm_up_apriori,
    }
    for part, job in jobs.items():
        with console.status(f"Compiling the {part}"):
            job()
    console.print(f"Ready, after {time.monotonic() - started:.1f} s.", highlight=False)


def _read() -> None:
    import numpy as np
    import pyarrow as pa

    from basketry.reading import read

    read([["a", "b"], ["a"]])
    for dtype in (np.int32, np.int64):
        read(pa.array([[1, 2], [1]], pa.list_(pa.from_numpy_dtype(dtype))))
    with tempfile.TemporaryDirectory() as folder:
        lines = Path(folder, "lines.csv")
        lines.write_text("order,item,units\n1,a,1\n2,a,1\n1,b,2\n1,b,-1\n")
        read(lines, transaction="order", item="item", quantity="units")


def _analyse() -> None:
    from basketry.analysis.recommender.fitting import recommender
    from basketry.analysis.substitutes import substitutes
    from basketry.mining import mine_rules
    from basketry.reading import read

    lines = {"order": [*range(60), 0], "item": [*"ab" * 30, "c"], "price": [1] * 61}
    data = read(lines, transaction="order", item="item", price="price")
    mine_rules(data, min_count=1).adjust().with_value(given="size").significant()
    mine_rules(data.with_columns(row_columns={"order": data.keys})).adjust(given="order")
    substitutes(data)
    recommender(data).recommend(data)


def _use_rules() -> None:
    from basketry.analysis.comparing.comparer import compare
    from basketry.mining import mine_itemsets
    from basketry.reading import read

    data = read([["a", "b"], ["a", "c"]])
    rules = mine_itemsets(data, min_count=1).rules(consequent=["b", "c"])
    rules.with_measures().non_redundant().recommend(data)
    rules.matches(data)
    compare([["a", "b"]] * 20, [["a", "c"]] * 20)


def _use_sequences() -> None:
    from basketry.mining.sequences.miner import mine_sequence_rules
    from basketry.reading.sequences.reader import read_sequences

    lines = {
        "customer": [*range(20)] * 3,
        "time": [f"2025-01-0{day}" for day in (1, 2, 3) for _ in range(20)],
        "item": sorted("abc" * 20),
    }
    data = read_sequences(lines, customer="customer", time="time", item="item")
    rules = mine_sequence_rules(data, min_count=1)
    rules.significant()
    rules.recommend(data)


def _classify() -> None:
    import numpy as np

    from basketry.analysis.classifying.examples import Examples, presence_of
    from basketry.analysis.classifying.growing import Draft
    from basketry.data.rows import rows_of_matrix

    rows, each = rows_of_matrix(np.array([[0], [1]], np.int32)), np.arange(2)
    draft = Draft.empty(Examples(rows, presence_of(2), each, each, classes=2, items=2), label=0)
    draft.adding(condition for condition, _ in draft.best_conditions(1, least=1))
