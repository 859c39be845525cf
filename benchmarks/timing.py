"""Timing a call: here, or in a process of its own with its own peak memory and a time limit."""

import contextlib
import gc
import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import pyarrow as pa

MOST_RUNS = 6
SECONDS_OF_RUNS = 1.0


class Timed(NamedTuple):
    seconds: float
    """The best of several runs, each from scratch."""
    peak_bytes: int
    """The first run's peak resident memory, over what the process held before it."""
    summary: Any


def time_apart(
    call: Callable[[], Any], summarise: Callable[[Any], Any], limit: float, slow: float = 5.0
) -> Timed | None:
    """None if the first run fails, takes over `limit` seconds or half of the machine's memory.

    A run of `slow` seconds or more is not repeated.
    """
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_measure, args=(call, summarise, slow, sender))
    child.start()
    sender.close()
    deadline, most = time.monotonic() + limit, psutil.virtual_memory().total / 2
    try:
        while not receiver.poll(0.2):
            if time.monotonic() > deadline or psutil.Process(child.pid).memory_info().rss > most:
                return None
        receiver.recv()
        return Timed(*receiver.recv())
    except EOFError:
        return None
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.join()


def _measure(
    call: Callable[[], Any], summarise: Callable[[Any], Any], slow: float, sender: Connection
) -> None:
    os.setpgid(0, 0)  # So that any process which the call starts is ended with it.
    gc.disable()  # It would slow the tools that return Python objects.
    # Memory that the allocators kept from earlier work would hide some of this run's.
    pa.default_memory_pool().release_unused()
    pa.system_memory_pool().release_unused()
    with contextlib.suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")
    before = psutil.Process().memory_info().rss
    seconds, result = _once(call)
    times, peak = [seconds], peak_bytes() - before
    sender.send("The first run is done.")
    summary = summarise(result)
    del result
    if seconds < slow:
        times.append(best_time(call, least_runs=1)[0])
    sender.send((min(times), peak, summary))


def best_time(call: Callable[[], Any], least_runs: int = 2) -> tuple[float, Any]:
    """The least seconds of several runs, the first of which may compile, and the last result."""
    times: list[float] = []
    while len(times) < least_runs or (len(times) < MOST_RUNS and sum(times) < SECONDS_OF_RUNS):
        result = None  # Freeing the last one is no part of this run.
        seconds, result = _once(call)
        times.append(seconds)
    return min(times), result


def on_cores(cores: int, call: Callable[..., Any], *arguments: Any) -> Any:
    """Confine a call to some cores, which also limits reading and the making of tables."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    try:
        return call(*arguments)
    finally:
        os.sched_setaffinity(0, allowed)


def _once(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def peak_bytes() -> int:
    """This process's peak resident memory on Linux, and 0 elsewhere."""
    with contextlib.suppress(OSError):
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
    return 0
