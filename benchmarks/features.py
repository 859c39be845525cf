"""Every feature through every interface, at two sizes, where there is no peer to race.

Each is set against a limit: the time that Arrow takes to write the baskets as Parquet and read them
back. Run as `python -m benchmarks.features`.
"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

import basketry as bk
from basketry import mlxtend
from basketry.sklearn import ItemsetFeatures, RuleClassifier
from benchmarks.timing import best_time

Jobs = dict[str, Callable[[], Any]]


def reading(shop: bk.Transactions, folder: Path) -> Jobs:
    column = shop.to_arrow()
    lists, numbers = column.to_pylist(), bk.datasets.quest(len(shop)).to_arrow()
    lines = pa.table({"order": column.value_parent_indices(), "item": column.values})
    one_hot = _one_hot(shop)
    table = pd.DataFrame(np.random.default_rng(0).integers(5, size=(len(shop), 8))).add_prefix("c")
    (folder / "baskets.csv").write_text("".join(f"{','.join(row)}\n" for row in lists))
    (folder / "titles.txt").write_text("".join(f"{' and '.join(row)}\n" for row in lists))
    pyarrow.csv.write_csv(lines, folder / "lines.csv")
    pyarrow.parquet.write_table(lines, folder / "lines.parquet")
    one_hot.to_csv(folder / "one_hot.csv", index=False)
    as_lines = partial(bk.read, transaction="order", item="item")
    return {
        "read lists of text": partial(bk.read, lists),
        "read lists of integers": partial(bk.read, numbers.to_pylist()),
        "read an Arrow column of text": partial(bk.read, column),
        "read an Arrow column of integers": partial(bk.read, numbers),
        "read a pandas column of lists": partial(bk.read, pd.Series(lists)),
        "read a Polars column of lists": partial(bk.read, pl.from_arrow(column)),
        "read a basket file": partial(bk.read, folder / "baskets.csv"),
        "read order lines, pandas": partial(as_lines, lines.to_pandas()),
        "read order lines, Polars": partial(as_lines, pl.from_arrow(lines)),
        "read order lines, CSV": partial(as_lines, folder / "lines.csv"),
        "read order lines, Parquet": partial(as_lines, folder / "lines.parquet"),
        "read one-hot, pandas": partial(bk.read, one_hot),
        "read one-hot, CSV": partial(bk.read, folder / "one_hot.csv"),
        "read a table, pandas": partial(bk.read, table, layout="table"),
        "read documents": partial(bk.read_documents, folder / "titles.txt"),
        "scan and mine a basket file": lambda: bk.mine_rules(
            bk.scan(folder / "baskets.csv"), min_support=0.001
        ),
    }


def mining(shop: bk.Transactions, folder: Path) -> Jobs:
    sets = partial(bk.mine_itemsets, shop)
    prices = {item: 1 + len(item) for item in shop.item_counts()}
    valued = partial(bk.mine_utility_itemsets, shop, item_weights=prices)
    one_hot, few = _one_hot(shop), {"min_support": 0.0005}
    features, target = one_hot.drop(columns="milk"), one_hot["milk"]
    return {
        **{
            f"top 1,000 {kind}": partial(sets, kind=kind)
            for kind in ("frequent", "closed", "generators")
        },
        "top 1,000 maximal": partial(sets, kind="maximal", top=1000, **few),
        "rules with no threshold": partial(bk.mine_rules, shop),
        "top 1,000 rules by lift": partial(bk.mine_rules, shop, top=1000, by="lift", **few),
        "rules for one consequent": partial(bk.mine_rules, shop, consequent=["gin"], **few),
        "rules with longer consequents": partial(bk.mine_rules, shop, max_consequent=None, **few),
        "rules by the antecedent's support": partial(
            bk.mine_rules, shop, support_of="antecedent", min_support=0.005
        ),
        "sets that include an item": partial(sets, include=["gin"], **few),
        "hyperedges": partial(bk.mine_hyperedges, shop, min_confidence=0.3, **few),
        "utility, top 100": partial(valued, top=100, redundant=True, min_length=1, min_count=1),
        "bundles": valued,
        "survey with no thresholds": partial(bk.survey, shop),
        "mlxtend.fpgrowth": partial(mlxtend.fpgrowth, one_hot, 0.0005),
        "sklearn ItemsetFeatures": lambda: ItemsetFeatures().fit_transform(features),
        "sklearn RuleClassifier": lambda: RuleClassifier().fit(features, target).predict(features),
    }


def using(shop: bk.Transactions, folder: Path) -> Jobs:
    """The result grows with the data: there is a rule for each basket."""
    rules = bk.mine_rules(shop, min_count=2, max_length=6).head(len(shop))
    closed = bk.mine_itemsets(shop, min_count=2, kind="closed").head(len(shop))
    rules.save(folder / "rules.parquet")
    strongest = bk.mine_rules(shop, top=100)
    return {
        "to_pandas": rules.to_pandas,
        "to_polars": rules.to_polars,
        "sort": partial(rules.sort, "lift"),
        "filter": partial(rules.filter, contains="milk", min_lift=1),
        "all measures": rules.with_measures,
        "significant": rules.significant,
        "non_redundant": rules.non_redundant,
        "rules from closed sets": partial(closed.rules, min_confidence=0.5),
        "evaluate 100 rules": partial(strongest.evaluate, shop),
        "recommend from 100 rules": partial(strongest.recommend, shop, k=3),
        "matches of 100 rules": partial(strongest.matches, shop),
        "save": partial(rules.save, folder / "saved.parquet"),
        "load": partial(bk.Rules.load, folder / "rules.parquet"),
        "report": partial(bk.report, rules, folder / "report.html"),
    }


def analysing(shop: bk.Transactions, folder: Path) -> Jobs:
    orders = bk.datasets.orders(len(shop))
    rules = bk.mine_rules(orders)
    return {
        "rules across categories": partial(bk.mine_rules, orders, across="category"),
        "rules at all levels": partial(bk.mine_rules, orders, level="all"),
        "adjust 1,000 rules for the month": partial(rules.adjust, given="month"),
        "value of 1,000 rules": rules.with_value,
        "substitutes": partial(bk.substitutes, orders),
        "compare stores": partial(bk.compare, orders, by="store"),
    }


def _one_hot(shop: bk.Transactions) -> pd.DataFrame:
    column = shop.to_arrow()
    flags = np.zeros((len(shop), len(shop.names)), bool)
    flags[column.value_parent_indices().to_numpy(), shop.rows.items] = True
    return pd.DataFrame(flags, columns=shop.names.to_pylist())


def round_trip(table: pa.Table) -> None:
    sink = pa.BufferOutputStream()
    pyarrow.parquet.write_table(table, sink)
    pyarrow.parquet.read_table(sink.getvalue())


def time_all(baskets: int) -> dict[str, float]:
    shop = bk.datasets.shop(baskets)
    times = {"limit": best_time(partial(round_trip, pa.table({"items": shop.to_arrow()})))[0]}
    with tempfile.TemporaryDirectory() as folder:
        for group in (reading, mining, using, analysing):
            times |= {name: best_time(job)[0] for name, job in group(shop, Path(folder)).items()}
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baskets", type=int, default=300_000)
    large = parser.parse_args().baskets
    before, after = time_all(large // 10), time_all(large)
    print(f"| feature | {large // 10:,} baskets, ms | {large:,}, ms | growth | times the limit |")
    print("|---|--:|--:|--:|--:|")
    for name, taken in after.items():
        figures = f"{1000 * before[name]:.1f} | {1000 * taken:.0f} | {taken / before[name]:.0f}x"
        print(f"| {name} | {figures} | {taken / after['limit']:.1f} |")


if __name__ == "__main__":
    main()
