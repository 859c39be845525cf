"""What the races share: who finished a workload, how fast, and with which answer."""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import Timed
from benchmarks.workloads import Workload

OURS, OURS_ON_ONE = "basketry", "basketry, one thread"


@dataclass(frozen=True)
class Standings:
    work: Workload
    times: dict[str, Timed | None]

    @property
    def ours(self) -> Timed:
        return self.finished(OURS)

    def finished(self, name: str) -> Timed:
        if (timed := self.times[name]) is None:
            sys.exit(f"{name} did not finish {self.work.name}.")
        return timed

    def fastest(self, prefix: str = "") -> str | None:
        """The fastest peer among those whose answer agrees with ours."""
        peers = [name for name in self.agreeing() if name.startswith(prefix) and OURS not in name]
        return min(peers, key=lambda name: self.finished(name).seconds, default=None)

    def agreeing(self) -> list[str]:
        return [name for name, one in self.times.items() if one and self.agrees(one)]

    def agrees(self, timed: Timed) -> bool:
        return timed.summary["answer"] == self.ours.summary["answer"]

    def limit_after(self, limit: float, patience: float) -> float:
        """A peer is given up once it is plainly slower than another whose answer agrees."""
        leader = self.fastest()
        return min(limit, 1 + patience * self.finished(leader).seconds) if leader else limit

    def details(self) -> str:
        def outcome(name: str, timed: Timed | None) -> str:
            if timed is None:
                return "given up"
            return f"{1000 * timed.seconds:.0f} ms" + (
                "" if name in self.agreeing() else " (other answer)"
            )

        peers = (
            f"{name} {outcome(name, one)}" for name, one in self.times.items() if OURS not in name
        )
        return f"- {self.work.name}: {'; '.join(peers)}"


def parser_of(description: str, files: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "folder", type=Path, nargs="?", help=f"{files} files and their workloads.tsv"
    )
    parser.add_argument("--only", nargs="+", default=[""], help="words in the workloads' names")
    parser.add_argument("--skip", nargs="+", default=[], help="peers to leave out")
    parser.add_argument("--limit", type=float, default=20, help="seconds before a run is given up")
    return parser
