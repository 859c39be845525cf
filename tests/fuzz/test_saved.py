"""A saved result that was altered is refused, or else safe to use."""

import json
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import basketry as bk
from tests.fuzz.fuzzing import each_seed, mutated

BASKETS = [list("abc"), list("ab"), list("bcd"), list("abcd"), ["d"]]
ODD = [None, True, -1, 0, 1, 5, 2**31, 2**53, 2**60, 10**400, 0.5, "x", [], [[]], {}, {"by": []}]
SETS = [[], ["a"], ["a", "b"], ["b", "a"], ["a", "a"], ["zz"], [""], [None], None]


def use(result, folder):
    """Everything that hands the loaded arrays to a kernel."""
    steps = [repr, list, lambda r: r.sort(*r.side_names), lambda r: r.matches(BASKETS)]
    steps += [lambda r: r.save(folder / "again.csv"), lambda r: r.filter(contains="a")]
    if isinstance(result, bk.Itemsets):
        steps += [lambda r: repr(r.rules(max_consequent=None))]
    else:
        steps += [bk.Rules.significant, bk.Rules.non_redundant, bk.Rules.with_measures]
        steps += [lambda r: r.recommend(BASKETS), lambda r: r.hit_rate(BASKETS)]
        steps += [lambda r: repr(r.evaluate(BASKETS))]
    for step in steps:
        with suppress(bk.InputError):
            step(result)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mine", [bk.mine_itemsets, bk.mine_rules])
def test_altered_results_are_refused_or_safe(mine, tmp_path):
    result, path = mine(BASKETS, min_count=1), tmp_path / "result.parquet"
    result.save(path)
    table, saved = pq.read_table(path), pq.read_metadata(path).metadata[b"basketry"]

    def check(random):
        description, columns = json.loads(saved), table.to_pydict()
        row, harm = random.randrange(len(table)), random.randrange(5)
        if harm == 0:
            fields = random.choice([description, description, description["settings"]])
            fields[random.choice(list(fields))] = random.choice(ODD)
        elif harm == 1:
            columns[random.choice(result.side_names)][row] = random.choice(SETS)
        elif harm == 2:
            columns[random.choice(result.tally_names)][row] = random.choice(ODD[2:9])
        elif harm == 3:
            description["transactions"] = random.choice(ODD[4:9])
        if harm in (2, 3):  # Forged to agree, which only the checks of the counts can notice.
            columns["support"] = [count / description["transactions"] for count in columns["count"]]
        text = json.dumps(description).encode()
        metadata = {"basketry": mutated(random, text) if harm == 4 else text}
        pq.write_table(pa.table(columns, metadata=metadata), path)
        try:
            loaded = type(result).load(path)
        except bk.InputError as error:
            assert path.name in str(error)
        else:
            assert len(loaded) == len(result)
            use(loaded, tmp_path)

    each_seed(check, 100)
