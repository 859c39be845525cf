"""Damaged sequences, and damaged results about them, are refused or else read rightly."""

import json
import re
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import basketry as bk
from tests.fuzz.fuzzing import each_seed, mutated
from tests.fuzz.test_saved import ODD
from tests.reading.test_sequences import NESTED, lists, random_sequences, spmf

SAMPLES = [
    ("named.txt", "@ITEM=1=tea\n# c\n<0> 1 2 -1 <3> 2 -1 -2\n<1> 2 -1 -2\n", {}),
    ("plain.txt", "1 2 -1 3 -1 -2\n3 -1 1 -1 3 -1 -2\n-2\n", {"missing": ["2"]}),
    ("rows.csv", 'a,b,a\n"c,d"\nb,b,b,a\n', {"fold_case": True}),
    ("lists.csv", "id,x\n1,\"[['a', 'b'], ['a']]\"\n2,[]\n", {"customer": "id"}),
    ("lists.jsonl", '[["a","b"],["c"]]\n[["a"],"b"]\n', {}),
    ("log.csv", "user,time,item\n1,2025-01-02,a\n1,2025-01-01,b\n2,2025-01-01,a\n", {}),
    ("log.csv", "c,t,i\n1,2,a\n1,1,b\n2,1,a\n", {"customer": "c", "time": "t", "item": "i"}),
]
PATTERNS = [[], [[]], [["a"], []], [["b", "a"]], [["a", "a"]], [["zz"]], [[None]], [None], None]


def naive_spmf(text):
    """None if a line is malformed."""
    lines = [line.split() for line in text.splitlines() if line.strip()]
    if not all(line[-1] == "-2" and "-2" not in line[:-1] for line in lines):
        return None
    sequences = []
    for line in lines:
        *events, last = re.split("-1", " ".join(line[:-1]))
        events += [last] * bool(last.strip())
        sequences.append([list(dict.fromkeys(event.split())) for event in events])
    return sequences


def test_spmf_with_its_words_moved_equals_a_naive_reader(tmp_path):
    path = tmp_path / "data.txt"

    def check(random):
        words = spmf(random_sequences(random, 5)).split(" ")
        for _ in range(random.randrange(3)):
            words[random.randrange(len(words))] = random.choice(["", "-1", "-2", "\n", "7"])
        path.write_text(text := "1 -1 -2\n" * 5 + " ".join(words))
        if (expected := naive_spmf(text)) is None:
            with pytest.raises(bk.InputError, match=r"Line \d+"):
                bk.read_sequences(path)
        else:
            assert lists(bk.read_sequences(path)) == expected

    each_seed(check, 200)


@pytest.mark.parametrize(("name", "text", "options"), SAMPLES)
def test_any_bytes_are_read_or_refused(name, text, options, tmp_path):
    def check(random):
        (tmp_path / name).write_bytes(mutated(random, text.encode()))
        try:
            data = bk.read_sequences(tmp_path / name, **options)
        except bk.InputError:
            return
        held = [{item for event in one for item in event} for one in lists(data)]
        found = bk.mine_sequences(data, min_count=1, max_length=1, threads=1)
        assert {row.sequence[0][0]: row.count for row in found} == {
            item: sum(item in one for one in held) for item in set().union(*held)
        }

    each_seed(check, 60)


@pytest.mark.parametrize("mine", [bk.mine_sequences, bk.mine_sequence_rules])
def test_altered_results_are_refused_or_safe(mine, tmp_path):
    result, path = mine(NESTED * 5, min_count=1, window=3), tmp_path / "result.parquet"
    result.save(path)
    table, saved = pq.read_table(path), pq.read_metadata(path).metadata[b"basketry"]
    steps = [repr, list, lambda r: r.sort(*r.side_names), lambda r: r.matches(NESTED)]
    steps += [lambda r: r.save(tmp_path / "again.csv"), lambda r: r.save(tmp_path / "again")]
    if mine is bk.mine_sequence_rules:
        steps += [lambda r: r.evaluate(NESTED).significant(), lambda r: r.recommend(NESTED)]

    def check(random):
        description, columns = json.loads(saved), table.to_pydict()
        row, harm = random.randrange(len(table)), random.randrange(3)
        if harm == 0:
            fields = random.choice([description, description["settings"]])
            fields[random.choice(list(fields))] = random.choice(ODD)
        elif harm == 1:
            columns[result.side_names[0]][row] = random.choice(PATTERNS)
        else:
            columns[random.choice(result.tally_names)][row] = random.choice(ODD[2:9])
        altered = pa.table(columns).replace_schema_metadata({"basketry": json.dumps(description)})
        pq.write_table(altered, path)
        try:
            loaded = type(result).load(path)
        except bk.InputError:
            return
        assert len(loaded) == len(result)
        for step in steps:
            with suppress(bk.InputError):
                step(loaded)

    each_seed(check, 120)
