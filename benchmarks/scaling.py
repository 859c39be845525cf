"""How time scales: with a second thread on long searches, and with ten times the data.

Run as `python -m benchmarks.scaling`.
"""

from functools import partial

from basketry.mining.warmup import warm_up
from benchmarks import generated
from benchmarks.contestants import run_basketry
from benchmarks.timing import best_time, on_cores
from benchmarks.workloads import Data, Workload


def with_threads() -> None:
    sparse = Data("quest, a million rows", partial(generated.quest, 1_000_000))
    short = Data("short rows", partial(generated.skewed, 10**7, 3, 5000, 1.0))
    dense = Data("table", partial(generated.attribute_table, 20_000, 30))
    print("| workload | one thread, s | two threads, s | ratio | serial share |")
    print("|---|--:|--:|--:|--:|")
    for work in (
        Workload(sparse, "frequent", 20),
        Workload(sparse, "rules", 100, min_confidence=0.5),
        Workload(short, "frequent", 100),
        Workload(dense, "closed", 1700),
        Workload(dense, "maximal", 1700),
        Workload(dense, "count", 600),
    ):
        one, two = (
            best_time(partial(on_cores, n, run_basketry, work, work.data.arrow), 3)[0]
            for n in (1, 2)
        )
        serial = max(2 * two / one - 1, 0)  # By Amdahl's law.
        print(
            f"| {work.name} | {one:.2f} | {two:.2f} | {one / two:.2f}x | {serial:.0%} |", flush=True
        )


def with_size() -> None:
    def measure(work: Workload) -> tuple[float, int]:
        seconds, result = best_time(partial(run_basketry, work, work.data.arrow), 3)
        return seconds, work.data.arrow.nbytes + result.nbytes

    print("| workload | a tenth, ms | whole, ms | growth of time | of input plus output |")
    print("|---|--:|--:|--:|--:|")
    for small, large in zip(generated.shapes(100_000), generated.shapes(), strict=True):
        (before, size_before), (after, size_after) = measure(small), measure(large)
        times = f"{1000 * before:.1f} | {1000 * after:.0f} | {after / before:.1f}x"
        print(f"| {large.name} | {times} | {size_after / size_before:.1f}x |", flush=True)


if __name__ == "__main__":
    warm_up()
    with_threads()
    print()
    with_size()
