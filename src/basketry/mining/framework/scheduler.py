"""Threads that share one search, and hand back what they find in the order of a single thread.

Workers take the search's tasks in turn. When those run out, an idle worker asks a busy one for
the later part of its work, so that one heavy subtree does not leave cores waiting.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, Protocol, Self, TypeVar

from basketry.common.limits import NEVER
from basketry.common.progress import ProgressBar
from basketry.mining.framework.resources import Resources

_FEW_TASKS = 4
_MOMENT = 0.0003
"""About the seconds that starting and joining threads takes."""
_PATIENCE = 0.00005
_MOST_PATIENCE = 0.005
"""Seconds that an idle worker waits before it asks. They double while it gets nothing."""


class Worker(Protocol):
    """One thread's part in a search. The first worker is only forked, and drained once."""

    def tasks(self, threads: int) -> Sequence[Any]:
        """The whole search, in order, as parts of about equal size."""

    def fork(self) -> Self:
        """An idle worker for the same search."""

    def take(self, first: Self, task: Any) -> None:
        """Start on one of the first worker's tasks."""

    def advance(self, steps: int) -> bool:
        """Search until done, full, paused or out of steps. Return whether done."""

    def pause(self) -> None:
        """Make `advance` return soon. Other threads call this."""

    def share_with(self, idle: Self) -> bool:
        """Hand over the later part of the work that is left, if it can be split."""

    def has_output(self) -> bool: ...
    def is_full(self) -> bool: ...
    def drain(self) -> Any: ...


AnyWorker = TypeVar("AnyWorker", bound=Worker)
Result = TypeVar("Result")


@dataclass(eq=False)
class _Job(Generic[Result]):
    """A task, or a part split off one, with its share of the search and its unread results."""

    share: float
    results: deque[Result] = field(default_factory=deque)
    is_done: bool = False


class Scheduler(Generic[AnyWorker, Result]):
    """Iterate over it to run the search. Each thread passes what it drains through `process`.

    With a `backlog`, workers wait while that many results for each thread lie unread.
    """

    def __init__(
        self,
        first: AnyWorker,
        resources: Resources,
        process: Callable[[Any], Result],
        backlog: int = 0,
    ) -> None:
        self._first, self._resources, self._process = first, resources, process
        self._room = backlog * resources.threads or float("inf")
        self.workers = [first]
        self._tasks = deque(first.tasks(resources.threads))
        self._share_of_task = 1 / max(len(self._tasks), 1)
        # Entering the lock itself is atomic. Ctrl-C could leave it held by entering the condition.
        self._lock = threading.RLock()
        self._turn = threading.Condition(self._lock)
        self._jobs: deque[_Job[Result]] = deque()
        self._idle: dict[AnyWorker, _Job[Result] | None] = {}
        self._busy = 0
        self._progress = 0.0
        self._failure: BaseException | None = None
        self._is_stopped = False

    def __iter__(self) -> Iterator[Result]:
        if self._first.has_output():
            yield self._process(self._first.drain())
        threads: list[threading.Thread] = []
        try:
            begun = self._begin()
            while len(threads) < self._resources.threads and (self._tasks or self._busy):
                if threads:
                    self.workers.append(self._first.fork())
                job = None if threads else begun
                work = partial(copy_context().run, self._work, self.workers[-1], job)
                thread = threading.Thread(target=work, daemon=True)
                thread.start()
                threads.append(thread)
            with ProgressBar("Searching", self._resources.progress) as bar:
                while self._tasks or self._jobs:  # In this order: a task becomes a job.
                    yield from self._read()
                    self._resources.check_time()
                    bar.update(self._progress)
        finally:
            with self._lock:
                self._is_stopped = True
                self._interrupt()
                self._turn.notify_all()
            for thread in threads:
                thread.join(timeout=0.5 / len(threads))

    def run(self) -> None:
        """Search to the end, for a `process` that keeps its own results."""
        deque(self, maxlen=0)

    def _read(self) -> list[Result]:
        """The results that are next in order, after a short wait if there are none."""
        with self._lock:
            if not (self._jobs and (self._jobs[0].results or self._jobs[0].is_done)):
                self._turn.wait(timeout=0.1)
            if self._failure:
                raise self._failure
            ready: list[Result] = []
            while self._jobs:
                ready += self._jobs[0].results
                self._jobs[0].results.clear()
                if not self._jobs[0].is_done:
                    break
                self._jobs.popleft()
            self._room += len(ready)
            self._turn.notify_all()
            return ready

    def _begin(self) -> _Job[Result] | None:
        """Search on this thread for a moment, which may be enough. Return what is unfinished."""
        self.workers.append(worker := self._first.fork())
        job, steps, until = None, 4, time.monotonic() + _MOMENT
        is_small = len(self._tasks) <= _FEW_TASKS
        while is_small and time.monotonic() < until and self._room > 1:
            if not (job := job or self._claim(worker)):
                break
            job, steps = self._search(worker, job, steps), min(4 * steps, 1024)
        return job

    def _work(self, worker: AnyWorker, job: _Job[Result] | None) -> None:
        try:
            while not self._is_stopped and (job := job or self._claim(worker)):
                job = self._search(worker, job, NEVER)
        except BaseException as error:
            with self._lock:
                self._failure = self._failure or error
                self._turn.notify_all()

    def _claim(self, worker: AnyWorker) -> _Job[Result] | None:
        with self._lock:
            if self._tasks and not self._is_stopped:
                worker.take(self._first, self._tasks[0])
                self._jobs.append(_Job(self._share_of_task))
                self._busy += 1
                self._tasks.popleft()
                return self._jobs[-1]
            self._idle[worker], patience = None, _PATIENCE
            while self._idle[worker] is None and self._busy and not self._is_stopped:
                if not self._turn.wait(timeout=patience):
                    self._interrupt()
                    patience = min(2 * patience, _MOST_PATIENCE)
            return self._idle.pop(worker)

    def _search(self, worker: AnyWorker, job: _Job[Result], steps: int) -> _Job[Result] | None:
        """Go on until the worker pauses. Return the job, unless it is done."""
        is_done = worker.advance(steps)
        if worker.is_full() or (is_done and worker.has_output()):
            self._deliver(job, self._process(worker.drain()))
        if not is_done:
            if self._idle:
                self._share(worker, job)
            return job
        with self._lock:
            job.is_done = True
            self._busy -= 1
            self._progress += job.share
            self._turn.notify_all()
        return None

    def _deliver(self, job: _Job[Result], result: Result) -> None:
        with self._lock:
            job.results.append(result)
            self._room -= 1
            self._turn.notify_all()
            # The reader takes the first job's results, so that job can always go on.
            self._turn.wait_for(lambda: self._room > 0 or not job.results or self._is_stopped)

    def _share(self, worker: AnyWorker, job: _Job[Result]) -> None:
        with self._lock:
            idle = next((one for one, given in self._idle.items() if given is None), None)
            if idle and worker.share_with(idle):
                job.share /= 2
                later = self._idle[idle] = _Job[Result](job.share)
                self._jobs.insert(self._jobs.index(job) + 1, later)
                self._busy += 1
                self._turn.notify_all()

    def _interrupt(self) -> None:
        for worker in self.workers:
            worker.pause()
