"""Serial kernels on a pool of threads, with their results in task order."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_all(
    work: Callable[[Task], Outcome], tasks: Iterable[Task], threads: int | None = None
) -> list[Outcome]:
    """Do `work` on each task. Keep tasks short: Ctrl-C waits for those that have started."""
    tasks = list(tasks)
    threads = min(threads or usable_cores(), len(tasks))
    if threads <= 1:
        return [work(task) for task in tasks]
    # A pool lives for one call, which keeps it safe across a fork.
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, tasks))


def spans(total: int, size: int) -> list[tuple[int, int]]:
    """Cut range(total) into (start, stop) pairs of at most `size`. There is always one."""
    return list(pairwise([*range(0, max(total, 1), size), total]))
