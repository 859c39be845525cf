"""Whatever is typed or fed to the `apriori` command ends in results or in one plain message."""

import os

import pytest

from basketry.borgelt import run
from tests.fuzz.fuzzing import each_seed, mutated

BASKETS = b"tea milk\ntea,milk jam\n#tea\n\nmilk bun\ntea milk milk\n"
APPEARANCES = b"both\ntea in\njam out\nbun\n"
OPTIONS = (
    "-ts -tc -tm -th -tr -s20 -s-1 -s0 -S90 -S-3 -c0 -c50 -m2 -n3 -ed -eq -ea -ei -ec -d0 -v -y -o "
    "-x -a -p -g -l -z -q-1 -q0 -k, -k\\x00 -f, -b\\t -ri -i# -s1e-99 -n99999999999999999999999 "
    "-m99999999999999999999 -s-1e99 -S-1e99 -d1e99"
)


@pytest.fixture
def command(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)

    def command(options, baskets=BASKETS, appearances=None):
        (tmp_path / "in").write_bytes(baskets)
        (tmp_path / "app").write_bytes(appearances or b"")
        (tmp_path / "out").write_bytes(b"old")
        status = run(["in", "out", *["app"] * (appearances is not None), *options])
        output, messages = capsysbinary.readouterr()
        written = (tmp_path / "out").read_bytes()
        if status:
            assert (status, written, messages.count(b"\n")) == (1, b"old", 1)
        else:
            assert output or b"Results: " in messages
        assert {path.name for path in tmp_path.iterdir()} == {"app", "in", "out"}
        return status, sorted(written.split(b"\n"))

    return command


def some_options(random):
    return random.sample(OPTIONS.split(), random.randrange(7))


def test_damaged_options(command):
    def check(random):
        typed = mutated(random, " ".join(some_options(random)).encode())
        command(os.fsdecode(typed.replace(b"\0", b"")).split(" "))

    each_seed(check, 200)


def test_damaged_appearances(command):
    each_seed(lambda r: command(some_options(r), appearances=mutated(r, APPEARANCES)), 100)


def test_damaged_baskets_give_the_same_in_memory_and_on_disk(command):
    def check(random):
        options, baskets = some_options(random), mutated(random, BASKETS)
        assert command(options, baskets) == command([*options, "-l"], baskets)

    each_seed(check, 100)
