"""The main job, for an installed Basketry in an empty folder. The argument names its extras."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import basketry as bk


def run(line: str) -> str:
    done = subprocess.run(line.split(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def main_job() -> bk.Rules:
    baskets = [["gin", "tonic"]] * 30 + [["bread", "jam"], ["bread"]] * 30
    lines = [f"{order},{item}\n" for order, basket in enumerate(baskets) for item in basket]
    Path("orders.csv").write_text("".join(["order,product\n", *lines]))
    Path("baskets.tab").write_text("\n".join(map(" ".join, baskets)))

    run("basketry rules orders.csv --transaction order --item product --significant -o r.parquet")
    rules = bk.Rules.load("r.parquet")
    assert [row.item for row in rules.recommend([["gin"]], k=1)] == ["tonic"]
    assert "tonic <- gin  (33.3%, 100.0%)" in run("apriori baskets.tab -")
    return rules


def main() -> None:
    assert Path(bk.__file__).is_relative_to(sys.prefix)
    rules = main_job()
    uses = {
        "excel": lambda: (rules.save("r.xlsx"), bk.read("r.xlsx", sheet="rules", layout="table")),
        "pandas": rules.to_pandas,
        "polars": rules.to_polars,
        "sklearn": lambda: import_module("basketry.sklearn"),
        "spark": lambda: import_module("basketry.spark"),
        "text": lambda: bk.read_documents(["全脂牛奶"]),
        "viz": lambda: (bk.report(rules, "r.html"), bk.plot.graph(rules)),
    }
    refused = set()
    for extra, use in uses.items():
        try:
            use()
        except ImportError as error:
            assert f'pip install ".[{extra}]"' in str(error), error
            refused.add(extra)
    assert refused == (set() if sys.argv[1] else set(uses)), refused


if __name__ == "__main__":
    main()
