"""A damaged PMML file is refused, or loads as a result that holds together and can be used."""

import re

import pytest

import basketry as bk
from basketry.results.loadable import load
from tests.fuzz.fuzzing import each_seed, mutated
from tests.results.pmml_files import exported, without_description

BASKETS = [list(letters) for letters in ["abc", "ab", "ab", "ac", "bcd", "d", "abd"] * 3]
VALUES = [b"", b"0", b"1", b"2", b"-1", b"0.5", b"1e-320", b"1e999", b"0e-999", b"NaN", b"INF"]
VALUES += [b"9007199254740991", b"9" * 400, b"0." + b"3" * 400, b"&#10;", b"integer", b"a", b"null"]

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    path, rules = tmp_path_factory.mktemp("pmml") / "own.pmml", bk.mine_rules(BASKETS, min_count=6)
    texts = [exported(rules), exported(rules.head(3), "{:.1f}".format, measures=())]
    texts.append(exported(rules, "{:.2f}".format, ("leverage", "affinity"), set_supports=True))
    for result in (rules.with_measures("leverage"), bk.mine_itemsets(BASKETS, min_count=6)):
        result.save(path)
        own = re.sub("<OutputField.*\n", "", path.read_text())
        texts += [own, without_description(own)]
    return [text.encode() for text in texts]


def with_other_value(random, content):
    """Still XML, so that the damage gets past the parser."""
    spans = [found.span() for found in re.finditer(rb'(?<==")[^"]*|(?<=": )[^,}\']*', content)]
    (start, stop), other = random.sample(spans, 2)
    return (
        content[:start] + random.choice([*VALUES, *[content[slice(*other)]] * 9]) + content[stop:]
    )


def with_line_moved(random, content):
    lines = content.splitlines(keepends=True)
    line = lines.pop(random.randrange(len(lines)))
    for _ in range(random.randrange(3)):
        lines.insert(random.randrange(len(lines)), line)
    return b"".join(lines)


@pytest.mark.parametrize("damage", [mutated, with_other_value, with_line_moved])
def test_damage(samples, tmp_path, damage):
    path, again, loaded = tmp_path / "damaged.pmml", tmp_path / "again.pmml", []

    def check(random):
        path.write_bytes(damage(random, random.choice(samples)))
        try:
            result = load(path, bk.Rules, bk.Itemsets)
        except bk.InputError:
            return
        loaded.append(repr(result))
        assert all(0 <= row.support <= 1 for row in result)
        if isinstance(result, bk.Rules):
            assert all(row.count <= min(row[3:5]) for row in result)
            assert all(
                0 <= row.score <= 1 for row in result.recommend([result.origin.names[:1].tolist()])
            )
        result.save(again)
        assert [row[:3] for row in result.load(again)] == [row[:3] for row in result]

    each_seed(check, 200)
    assert loaded
