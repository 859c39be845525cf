"""Serial kernels on a pool of threads, with their results in task order."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from itertools import chain, islice, pairwise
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
    return _run(work, list(tasks), threads, lambda: None)


def run_in_steps(jobs: Iterable[Iterator[None]], threads: int | None = None) -> None:
    """Run generators to their ends. Ctrl-C waits only until those that have started next yield."""
    is_cancelled = threading.Event()

    def finish(job: Iterator[None]) -> None:
        for _ in job:
            if is_cancelled.is_set():
                return

    _run(finish, list(jobs), threads, is_cancelled.set)


def _run(
    work: Callable[[Task], Outcome],
    tasks: list[Task],
    threads: int | None,
    cancel: Callable[[], None],
) -> list[Outcome]:
    threads = min(threads or usable_cores(), len(tasks))
    if threads <= 1:
        return [work(task) for task in tasks]
    # A pool lives for one call, which keeps it safe across a fork.
    with ThreadPoolExecutor(threads) as pool:
        try:
            context = copy_context()  # It says how errors name options.
            return list(pool.map(lambda task: context.copy().run(work, task), tasks))
        finally:
            cancel()


def in_order(work: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Iterator[Outcome]:
    """Like `map`, on threads, with only a few tasks in memory at a time."""
    tasks = iter(tasks)
    first = list(islice(tasks, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    threads = min(usable_cores(), 4)  # One reader cannot feed more.
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Outcome]] = deque()
        for task in chain(first, tasks):
            pending.append(pool.submit(work, task))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def spans(total: int, size: int) -> list[tuple[int, int]]:
    """Cut range(total) into (start, stop) pairs of at most `size`. There is always one."""
    return list(pairwise([*range(0, max(total, 1), size), total]))
