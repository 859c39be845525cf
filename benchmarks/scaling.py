"""What a second thread gives on long searches, and the serial share that this implies.

Run as `python -m benchmarks.scaling`.
"""

from functools import partial

from basketry.mining.warmup import warm_up
from benchmarks import generated
from benchmarks.contestants import on_cores, run_basketry
from benchmarks.features import seconds
from benchmarks.workloads import Data, Workload


def main() -> None:
    sparse = Data("quest, a million rows", partial(generated.quest, 1_000_000))
    short = Data("short rows", partial(generated.skewed, 10**7, 3, 5000, 1.0))
    dense = Data("table", partial(generated.attribute_table, 20_000, 30))
    warm_up()
    print("| workload | one thread, s | two threads, s | ratio | serial share |")
    print("|---|--:|--:|--:|--:|")
    for work in (
        Workload(sparse, "frequent", 20),
        Workload(sparse, "rules", 100, min_confidence=0.5),
        Workload(short, "frequent", 100),
        Workload(dense, "closed", 1900),
        Workload(dense, "maximal", 1800),
        Workload(dense, "count", 600),
    ):
        one, two = (
            seconds(partial(on_cores, n, run_basketry, work, work.data.arrow)) for n in (1, 2)
        )
        serial = max(2 * two / one - 1, 0)  # By Amdahl's law.
        print(
            f"| {work.name} | {one:.2f} | {two:.2f} | {one / two:.2f}x | {serial:.0%} |", flush=True
        )


if __name__ == "__main__":
    main()
