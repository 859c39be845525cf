"""Race `mine_sequences` against rusket, effspm, seq2pat and SPMF, and check the answers.

Run as `python -m benchmarks.sequences [FOLDER]`. The table is printed as Markdown.
"""

import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import basketry as bk
from benchmarks import generated
from benchmarks.sequence_contestants import SequenceData, contestants, run_basketry
from benchmarks.standings import OURS, OURS_ON_ONE, Standings, parser_of
from benchmarks.timing import Timed, time_apart
from benchmarks.workloads import Workload, from_folder, table_in

HEADER = (
    "| workload | rows | Basketry, ms | on one thread | fastest peer | its ms | ratio | one thread "
    "| our peak, MB | Arrow size, MB |\n|---|--:|--:|--:|---|--:|--:|--:|--:|--:|"
)
CHECKSUMS = ("rows", "count_sum", "weighted_item_sum")


@dataclass(frozen=True)
class Race(Standings):
    def agrees(self, timed: Timed) -> bool:
        return timed.summary["answer"].items() <= self.ours.summary["answer"].items()

    def ratio(self, we: str) -> float | None:
        peer = self.fastest()
        return self.finished(peer).seconds / self.finished(we).seconds if peer else None

    def faults(self) -> list[str]:
        faults = [] if OURS_ON_ONE in self.agreeing() else [f"{OURS_ON_ONE} differs"]
        if self.work.checksums not in ((), tuple(map(self.ours.summary["answer"].get, CHECKSUMS))):
            faults.append("the checksums are wrong")
        return [f"{self.work.name}: {fault}" for fault in faults]

    def row(self) -> str:
        ours, peer = self.ours, self.fastest()
        cells = [
            self.work.name,
            f"{ours.summary['answer']['rows']:,}",
            *(f"{1000 * self.finished(we).seconds:.1f}" for we in (OURS, OURS_ON_ONE)),
            peer or "none",
            f"{1000 * self.finished(peer).seconds:.0f}" if peer else "",
            *(f"{self.ratio(we):.1f}x" if peer else "" for we in (OURS, OURS_ON_ONE)),
            f"{ours.peak_bytes / 1e6:.0f}",
            f"{(ours.summary['bytes'] + self.work.data.arrow.nbytes) / 1e6:.0f}",
        ]
        return f"| {' | '.join(cells)} |"


def race(work: Workload, limit: float, skipped: list[str]) -> Race:
    result = Race(work, {})
    run_basketry(work, work.data.arrow[:0])  # Imports are no part of a run.
    for one in contestants(work):
        if OURS in one.name or not any(word in one.name for word in skipped):
            call = partial(one.run, getattr(work.data, one.form))
            timed = time_apart(call, one.summarise, limit, slow=1)
            if timed and "seconds" in timed.summary:
                timed = timed._replace(seconds=timed.summary["seconds"])
            result.times[one.name] = timed
            limit = result.limit_after(limit, patience=1)
    return result


def generated_workloads(scratch: Path) -> list[Workload]:
    visits = SequenceData("visits", generated.visits, scratch)
    purchases = SequenceData("purchases", generated.purchases, scratch)
    return [
        Workload(visits, "frequent", 40),
        Workload(visits, "frequent", 5, max_length=3),
        Workload(visits, "frequent", 10, max_gap=3),
        Workload(visits, "closed", 200),
        Workload(purchases, "frequent", 30),
        Workload(purchases, "closed", 60),
        Workload(purchases, "maximal", 60),
    ]


def file_in(folder: Path, scratch: Path, name: str) -> SequenceData:
    path = next(folder.glob(f"{name}.txt*"))
    return SequenceData(name, lambda: bk.read_sequences(path).to_arrow(), scratch)


def against_guide(guided: list[tuple[Race, dict[str, str]]]) -> str:
    """The times that the folder's table gives, scaled by how rusket does here. An estimate."""
    scales = [
        timed.seconds / float(row["rusket_seconds"])
        for one, row in guided
        if (timed := one.times.get("rusket")) and "rusket_seconds" in row
    ]
    if not scales:
        return "The guide times cannot be rescaled, as rusket finished no row that has its time."
    scale, ratios = geometric_mean(scales), []
    lines = [
        f"| workload | guide | its ms, times {scale:.2f} | estimated ratio |",
        "|---|---|--:|--:|",
    ]
    for one, row in guided:
        ratios.append((seconds := scale * float(row["its_seconds"])) / one.ours.seconds)
        cells = f"{one.work.name} | {row['fastest_peer']} | {1000 * seconds:.0f}"
        lines.append(f"| {cells} | {ratios[-1]:.1f}x |")
    return "\n".join([*lines, f"| geometric mean | | | {geometric_mean(ratios):.1f}x |"])


def main() -> None:
    parser = parser_of(__doc__, "SPMF")
    given = parser.parse_args()
    for kind in ("frequent", "closed"):  # Loads the kernels.
        bk.mine_sequences(generated.purchases(100), min_count=2, kind=kind).to_arrow()
    print(HEADER)
    races = {}
    with tempfile.TemporaryDirectory() as name:
        works = generated_workloads(scratch := Path(name))
        if given.folder:
            works = from_folder(given.folder, partial(file_in, given.folder, scratch))
        for place, work in enumerate(works):
            if any(word in work.name for word in given.only):
                races[place] = race(work, given.limit, given.skip)
                print(races[place].row(), flush=True)
    columns = (
        [one.ratio(we) for one in races.values() if one.fastest()] for we in (OURS, OURS_ON_ONE)
    )
    means = " | ".join(f"{geometric_mean(ratios):.1f}x" if ratios else "" for ratios in columns)
    print(f"| geometric mean | | | | | | {means} | | |\n")
    print(*map(Race.details, races.values()), sep="\n")
    rows = table_in(given.folder) if given.folder else []
    if guided := [
        (one, rows[at]) for at, one in races.items() if rows and "its_seconds" in rows[at]
    ]:
        print(f"\n{against_guide(guided)}")
    if faults := [fault for one in races.values() for fault in one.faults()]:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
