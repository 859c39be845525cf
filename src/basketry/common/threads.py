"""Serial kernels on a pool of threads, with their results in task order."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from itertools import chain, islice, pairwise
from typing import TypeVar

from basketry.common.cgroups import cpu_quotas

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_ROWS_IN_A_MOMENT = 1 << 19


def usable_cores() -> int:
    """The cores that this process may run on, or as many as its CPU quota keeps busy."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _quota())


@cache
def _quota() -> int:
    """Read once, since that takes longer than a small search."""
    return min(cpu_quotas(), default=sys.maxsize)


def run_all(
    work: Callable[[Task], Outcome], tasks: Iterable[Task], threads: int | None = None
) -> list[Outcome]:
    """Do `work` on each task. Keep tasks short: Ctrl-C waits for those that have started."""
    outcomes: dict[int, Outcome] = {}

    def job(number: int, task: Task) -> Iterator[None]:
        outcomes[number] = work(task)
        yield

    run_in_steps([job(*numbered) for numbered in enumerate(tasks)], threads)
    return [outcomes[number] for number in range(len(outcomes))]


def run_in_steps(jobs: Iterable[Iterator[None]], threads: int | None = None) -> None:
    """Run generators to their ends. Ctrl-C waits only until those that have started next yield.

    The caller's thread works too, and the others live for one call, which is safe across a fork.
    That takes a third of the time that an executor needs to start and stop.
    """
    waiting = deque(jobs)
    failures: list[BaseException] = []

    def serve() -> None:
        try:
            while not failures and (job := next_of(waiting)):
                for _ in job:
                    if failures:
                        return
        except BaseException as error:
            failures.append(error)

    # The context says how errors name options.
    helpers = [
        threading.Thread(target=copy_context().run, args=(serve,))
        for _ in range(min(threads or usable_cores(), len(waiting)) - 1)
    ]
    try:
        for helper in helpers:
            helper.start()
        serve()
        for helper in helpers:
            _wait_for(helper)
    except BaseException as interruption:
        failures.append(interruption)
    if failures:
        raise failures[0]


def next_of(waiting: deque[Task]) -> Task | None:
    """Safe while other threads take from it too."""
    try:
        return waiting.popleft()
    except IndexError:
        return None


def interruptibly(work: Callable[[], Outcome], size: int) -> Outcome:
    """One call into NumPy or Arrow on `size` rows. Ctrl-C leaves it to end in the background."""
    if size < _ROWS_IN_A_MOMENT:
        return work()
    future: Future[Outcome] = Future()

    def fulfil() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    thread = threading.Thread(target=fulfil, daemon=True)
    thread.start()
    _wait_for(thread)
    return future.result()


def _wait_for(thread: threading.Thread) -> None:
    """In short turns: once Polars has set its signal handler, Ctrl-C does not end a wait."""
    while thread.is_alive():
        thread.join(0.1)


def in_order(work: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Iterator[Outcome]:
    """Like `map`, on threads, with only a few tasks in memory at a time."""
    tasks = iter(tasks)
    first = list(islice(tasks, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    threads = min(usable_cores(), 4)  # One reader cannot feed more.
    pool, owner = ThreadPoolExecutor(threads), threading.get_ident()
    try:
        pending: deque[Future[Outcome]] = deque()
        for task in chain(first, tasks):
            pending.append(pool.submit(copy_context().run, work, task))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        # An abandoned generator is closed by whichever thread collects it, even one of its own.
        pool.shutdown(wait=threading.get_ident() == owner, cancel_futures=True)


def spans(total: int, size: int) -> list[tuple[int, int]]:
    """Cut range(total) into (start, stop) pairs of at most `size`. There is always one."""
    return list(pairwise([*range(0, max(total, 1), size), total]))
