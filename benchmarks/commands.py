"""Both commands as whole processes: start-up, a large file, the rate of output, and memory.

Run as `python -m benchmarks.commands [FILE]`, with a FIMI file to repeat instead of generated data.
"""

import argparse
import gzip
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import basketry as bk

PYFIM_SCRIPT = """
import sys, fim
with open(sys.argv[1]) as lines:
    baskets = [line.split() for line in lines]
with open(sys.argv[2], "w") as output:
    for items, count in fim.eclat(baskets, supp=-300, report="a"):
        output.write(f"{' '.join(items)}  ({count})\\n")
"""
# A small parent starts the command, since a child's peak memory begins at its parent's size.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
"""


def run(program: str, *arguments: object, times: int = 3, **variables: str) -> tuple[float, float]:
    """The least seconds and peak megabytes of several runs."""
    command = [Path(sys.executable).with_name(program), *map(str, arguments)]
    launch = [sys.executable, "-c", LAUNCHER, *command]
    runs = [
        subprocess.check_output(launch, env=os.environ | variables).split() for _ in range(times)
    ]
    seconds, peaks = zip(*runs, strict=True)
    return min(map(float, seconds)), min(map(float, peaks))


def as_text(data: bk.Transactions, separator: str) -> bytes:
    return "".join(
        f"{separator.join(map(str, row))}\n" for row in data.to_arrow().to_pylist()
    ).encode()


def start_up(folder: Path) -> None:
    shop, tiny = folder / "shop.csv", folder / "tiny.tab"
    shop.write_bytes(as_text(bk.datasets.shop(), ","))
    tiny.write_bytes(as_text(bk.datasets.quest(12, 6, 3, patterns=4), " "))
    cache = {"NUMBA_CACHE_DIR": str(folder / "cache")}
    for name, times in (("first run", 1), ("later runs", 3)):
        seconds, _ = run("basketry", "rules", shop, times=times, **cache)
        print(f"basketry rules, 10,000 baskets, {name}: {seconds:.2f} s")
    print(f"apriori, 12 baskets: {run('apriori', tiny, '-')[0]:.2f} s")
    baskets, calls = [["a", "b"], ["a"], ["b", "c"]], []
    for _ in range(200):
        start = time.perf_counter()
        bk.mine_rules(baskets, min_count=1)
        calls.append(time.perf_counter() - start)
    print(f"mine_rules, 3 baskets: {1000 * sorted(calls)[100]:.2f} ms")


def large_files(folder: Path, text: bytes) -> None:
    files, output = {n: folder / f"{n}.dat" for n in (1, 3, 30)}, folder / "output"
    for copies, file in files.items():
        file.write_bytes(text * copies)
    ours, _ = run("apriori", "-ts", "-s-300", "-n99", files[30], output)
    lines = output.read_bytes().count(b"\n")
    theirs, _ = run("python", "-c", PYFIM_SCRIPT, files[30], output, times=2)
    assert lines == output.read_bytes().count(b"\n"), "The answers differ."
    print(
        f"apriori -ts -s-300 -n99, 30 copies: {ours:.2f} s; "
        f"pyfim script {theirs:.2f} s; {theirs / ours:.1f}x"
    )
    seconds, _ = run("apriori", "-o", "-s-4", "-c10", "-n99", files[1], output)
    with output.open("rb") as written:
        rules = sum(block.count(b"\n") for block in iter(lambda: written.read(1 << 24), b""))
    print(
        f"apriori -o -s-4 -c10 -n99: {rules:,} rules in {seconds:.2f} s; "
        f"{rules / seconds / 1e6:.1f} million a second"
    )
    for option, copies in (("-l", 3), ("-l", 30), ("-z", 30), ("-q1", 30)):
        seconds, peak = run("apriori", option, "-ts", "-s0.1", files[copies], output, times=2)
        print(f"apriori {option} -ts -s0.1, {copies} copies: {seconds:.2f} s, peak {peak:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("--no-start-up", action="store_true")
    given = parser.parse_args()
    text = given.file.read_bytes() if given.file else as_text(bk.datasets.quest(), " ")
    with tempfile.TemporaryDirectory() as folder:
        if not given.no_start_up:
            start_up(Path(folder))
        large_files(Path(folder), gzip.decompress(text) if text[:2] == b"\x1f\x8b" else text)


if __name__ == "__main__":
    main()
