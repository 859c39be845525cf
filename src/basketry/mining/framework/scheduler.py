"""Threads that share one search, and hand back what they find in the order of a single thread.

Workers take runs of the root's children in turn. When those run out, an idle worker asks a busy
one for the later part of its work, so that one heavy subtree does not leave cores waiting.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Generic, TypeVar

import numpy as np

from basketry.common.limits import NEVER
from basketry.common.progress import ProgressBar
from basketry.kernels.arrays import Records
from basketry.kernels.eclat.state import ROOT
from basketry.mining.eclat.plan import Plan
from basketry.mining.eclat.worker import Worker
from basketry.mining.framework.resources import Resources

Digest = TypeVar("Digest")

_CELLS_PER_RUN = 120_000
_MOST_RUNS_PER_THREAD = 64
_FEW_RUNS = 4
_MOMENT = 0.0003
"""About the seconds that starting and joining threads takes."""
_PATIENCE = 0.00005
_MOST_PATIENCE = 0.005
"""Seconds that an idle worker waits before it asks. They double while it gets nothing."""


@dataclass(eq=False)
class _Piece(Generic[Digest]):
    """A stretch of the search's output."""

    share: float
    digests: deque[Digest] = field(default_factory=deque)
    is_done: bool = False


class Scheduler(Generic[Digest]):
    """Iterate over it to run the search. Workers pass each lot of entries through `digest`.

    With a `backlog`, workers wait while that many digests for each thread lie unread.
    """

    def __init__(
        self,
        plan: Plan,
        resources: Resources,
        digest: Callable[[Records], Digest],
        backlog: int = 0,
    ) -> None:
        self._resources, self._digest = resources, digest
        self._room = backlog * resources.threads or float("inf")
        self._root = Worker.at_root(plan, resources.threads)
        self.workers = [self._root]
        self._runs = deque(_cut_runs(self._root, resources.threads))
        self._share_of_run = 1 / max(len(self._runs), 1)
        # Entering the lock itself is atomic. Ctrl-C could leave it held by entering the condition.
        self._lock = threading.RLock()
        self._turn = threading.Condition(self._lock)
        self._pieces: deque[_Piece[Digest]] = deque()
        self._idle: dict[Worker, _Piece[Digest] | None] = {}
        self._busy = 0
        self._progress = 0.0
        self._failure: BaseException | None = None
        self._is_stopped = False

    def __iter__(self) -> Iterator[Digest]:
        if self._root.state.filled:
            yield self._digest(self._root.drain())
        threads: list[threading.Thread] = []
        try:
            begun = self._begin()
            while len(threads) < self._resources.threads and (self._runs or self._busy):
                if threads:
                    self.workers.append(self._root.fork())
                piece = None if threads else begun
                work = partial(copy_context().run, self._work, self.workers[-1], piece)
                thread = threading.Thread(target=work, daemon=True)
                thread.start()
                threads.append(thread)
            with ProgressBar("Searching", self._resources.progress) as bar:
                while self._runs or self._pieces:  # In this order: a run becomes a piece.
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
        """Search to the end, for digests that keep their own results."""
        deque(self, maxlen=0)

    def _read(self) -> list[Digest]:
        """The digests that are next in order, after a short wait if there are none."""
        with self._lock:
            if not (self._pieces and (self._pieces[0].digests or self._pieces[0].is_done)):
                self._turn.wait(timeout=0.1)
            if self._failure:
                raise self._failure
            ready: list[Digest] = []
            while self._pieces:
                ready += self._pieces[0].digests
                self._pieces[0].digests.clear()
                if not self._pieces[0].is_done:
                    break
                self._pieces.popleft()
            self._room += len(ready)
            self._turn.notify_all()
            return ready

    def _begin(self) -> _Piece[Digest] | None:
        """Search on this thread for a moment, which may be enough. Return what is unfinished."""
        self.workers.append(worker := self._root.fork())
        piece, steps, until = None, 4, time.monotonic() + _MOMENT
        is_small = len(self._runs) <= _FEW_RUNS
        while is_small and time.monotonic() < until and self._room > 1:
            if not (piece := piece or self._claim(worker)):
                break
            piece, steps = self._search(worker, piece, steps), min(4 * steps, 1024)
        return piece

    def _work(self, worker: Worker, piece: _Piece[Digest] | None) -> None:
        try:
            while not self._is_stopped and (piece := piece or self._claim(worker)):
                piece = self._search(worker, piece, NEVER)
        except BaseException as error:
            with self._lock:
                self._failure = self._failure or error
                self._turn.notify_all()

    def _claim(self, worker: Worker) -> _Piece[Digest] | None:
        with self._lock:
            if self._runs and not self._is_stopped:
                worker.assign(self._root, ROOT, *self._runs[0])
                self._pieces.append(_Piece(self._share_of_run))
                self._busy += 1
                self._runs.popleft()
                return self._pieces[-1]
            self._idle[worker], patience = None, _PATIENCE
            while self._idle[worker] is None and self._busy and not self._is_stopped:
                if not self._turn.wait(timeout=patience):
                    self._interrupt()
                    patience = min(2 * patience, _MOST_PATIENCE)
            return self._idle.pop(worker)

    def _search(self, worker: Worker, piece: _Piece[Digest], steps: int) -> _Piece[Digest] | None:
        """Go on until the worker pauses. Return the piece, unless it is done."""
        is_done = worker.advance(steps)
        if worker.is_full() or (is_done and worker.state.filled):
            self._deliver(piece, self._digest(worker.drain()))
        if not is_done:
            if self._idle:
                self._share(worker, piece)
            return piece
        with self._lock:
            piece.is_done = True
            self._busy -= 1
            self._progress += piece.share
            self._turn.notify_all()
        return None

    def _deliver(self, piece: _Piece[Digest], digest: Digest) -> None:
        with self._lock:
            piece.digests.append(digest)
            self._room -= 1
            self._turn.notify_all()
            # The reader takes the first piece's digests, so that piece can always go on.
            self._turn.wait_for(lambda: self._room > 0 or not piece.digests or self._is_stopped)

    def _share(self, worker: Worker, piece: _Piece[Digest]) -> None:
        with self._lock:
            idle = next((one for one, given in self._idle.items() if given is None), None)
            if idle and worker.share_with(idle):
                piece.share /= 2
                later = self._idle[idle] = _Piece[Digest](piece.share)
                self._pieces.insert(self._pieces.index(piece) + 1, later)
                self._busy += 1
                self._turn.notify_all()

    def _interrupt(self) -> None:
        for worker in self.workers:
            worker.search.signal[0] = 1


def _cut_runs(root: Worker, threads: int) -> list[tuple[int, int]]:
    """Runs of the root's children with about as many rows each."""
    counts, node = root.root_counts(), root.search.nodes[ROOT]
    if len(counts) == 0:
        return []
    reached = np.cumsum(counts, dtype=np.float64)
    runs = min(1 + int(reached[-1]) // _CELLS_PER_RUN, _MOST_RUNS_PER_THREAD * threads)
    if runs == 1:
        return [(int(node.next), int(node.stop))]
    cuts = node.next + np.searchsorted(reached, reached[-1] * np.arange(1, runs) / runs)
    return list(pairwise(np.union1d(cuts[cuts >= node.table], [node.next, node.stop]).tolist()))
