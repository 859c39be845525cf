"""Race Basketry against pyfim, rusket, fastapriori and mlxtend, and check that the answers agree.

Run as `python -m benchmarks.race [FOLDER]`. The table is printed as Markdown.
"""

import sys
import warnings
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import basketry as bk
from basketry.mining.warmup import warm_up
from benchmarks import chart, generated, workloads
from benchmarks.contestants import (
    OURS_FROM_LISTS,
    Contestant,
    checksums,
    contestants,
)
from benchmarks.standings import OURS, OURS_ON_ONE, Standings, parser_of
from benchmarks.timing import time_apart
from benchmarks.workloads import Workload

HEADER = (
    "| workload | rows | Basketry, ms | fastest peer | its ms | ratio | one thread | from lists "
    "| our peak, MB | Arrow size, MB | its peak, MB |\n"
    "|---|--:|--:|---|--:|--:|--:|--:|--:|--:|--:|"
)


@dataclass(frozen=True)
class Race(Standings):
    def ratios(self) -> list[float | None]:
        pairs = (
            (self.fastest(), OURS),
            (self.fastest(), OURS_ON_ONE),
            (self.fastest("pyfim"), OURS_FROM_LISTS),
        )
        return [
            peer and self.finished(peer).seconds / self.finished(we).seconds for peer, we in pairs
        ]  # type: ignore[misc]

    def faults(self) -> list[str]:
        faults = [
            f"{name} differs"
            for name in (OURS_ON_ONE, OURS_FROM_LISTS)
            if name not in self.agreeing()
        ]
        if self.work.checksums not in ((), self.ours.summary["checksums"]):
            faults.append("the checksums are wrong")
        if not self.fastest() and any(one for name, one in self.times.items() if OURS not in name):
            faults.append("no peer agrees")
        return [f"{self.work.name}: {fault}" for fault in faults]

    def row(self) -> str:
        ours, name = self.ours, self.fastest()
        peer = self.finished(name) if name else None
        cells = [
            self.work.name,
            f"{ours.summary['checksums'][0]:,}",
            f"{1000 * ours.seconds:.1f}",
            name or "none finished",
            f"{1000 * peer.seconds:.1f}" if peer else "",
            *(f"{ratio:.1f}x" if ratio else "" for ratio in self.ratios()),
            f"{ours.peak_bytes / 1e6:.0f}",
            f"{(ours.summary['bytes'] + self.work.data.arrow.nbytes) / 1e6:.0f}",
            f"{peer.peak_bytes / 1e6:.0f}" if peer else "",
        ]
        return f"| {' | '.join(cells)} |"


def summarise(work: Workload, contestant: Contestant, result: Any) -> dict[str, Any]:
    counts = contestant.counts(result)
    if work.target != "count":
        # pyfim leaves out sets that every transaction holds, so no answer is judged by those.
        counts = counts[counts < len(work.data.arrow)]
    summary = {"answer": counts if work.target == "count" else (len(counts), counts.sum())}
    if contestant.name == OURS:
        summary |= {"checksums": checksums(work, result), "bytes": result.nbytes}
    return summary


def race(work: Workload, limit: float, skipped: list[str]) -> Race:
    result = Race(work, {})
    for one in contestants(work):
        if not any(word in one.name for word in skipped):
            call = partial(one.run, getattr(work.data, one.form))
            result.times[one.name] = time_apart(call, partial(summarise, work, one), limit)
            limit = result.limit_after(limit, patience=3)
    return result


def main() -> None:
    parser = parser_of(__doc__, "FIMI")
    parser.add_argument("--apriori", action="store_true", help="race the level-wise algorithms")
    parser.add_argument("--shapes", action="store_true", help="race on data of extreme shapes")
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the ratios in")
    parser.add_argument("--scale", type=float, help="a factor on every least count")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    works = generated.shapes() if given.shapes else generated.usual()
    if given.folder:
        works = workloads.from_folder(given.folder)
    if given.scale:
        works = [
            replace(w, min_count=round(w.min_count * given.scale), checksums=()) for w in works
        ]
    if given.apriori:
        works = [replace(work, target="apriori") for work in works if work.target == "frequent"]
    warm_up()
    bk.survey(bk.datasets.quest(100).to_arrow(), min_counts=[10]).to_arrow()
    print(HEADER)
    races = []
    for work in works:
        if any(word in work.name for word in given.only):
            races.append(race(work, given.limit, given.skip))
            print(races[-1].row(), flush=True)
            work.data.forget_all_but_arrow()
    columns = [list(filter(None, some)) for some in zip(*map(Race.ratios, races), strict=True)]
    means = " | ".join(f"{geometric_mean(ratios):.1f}x" if ratios else "" for ratios in columns)
    print(f"| geometric mean | | | | | {means} | | | |\n")
    print(*map(Race.details, races), sep="\n")
    if given.chart:
        chart.draw({one.work.name: one.ratios()[:2] for one in races if one.fastest()}, given.chart)
    if faults := [fault for one in races for fault in one.faults()]:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
