import numpy as np
import pytest

import basketry as bk
from tests.databases import Postgres, database, psql  # noqa: F401

pytestmark = pytest.mark.xdist_group("databases")

AWKWARD = [
    "x'); DROP TABLE baskets; --",
    "back\\",
    "\\'); DROP TABLE baskets; --",
    "two\nlines\r\n\\q\n.quit\ngo",
    ":name $$ $1 ? %s {k}",
    '12" pizza',
    "全脂牛奶'",
    "NULL",
    "007",
    "7",
    "Tea",
    "tea",
]
ALL = "SELECT * FROM recommendations ORDER BY basket, rank"


def random_baskets(seed, names, count):
    random = np.random.default_rng(seed)
    tastes = random.random((4, len(names))) ** 4
    flags = random.random((count, len(names))) < tastes[random.integers(4, size=count)]
    return [[names[at] for at in np.flatnonzero(row)] for row in flags]


def lines_of(baskets):
    """Each line comes twice, and an empty basket is a line with no item."""
    return [(at, item) for at, one in enumerate(baskets) for item in one * 2 or [None]]


def agree(found, recommendations, reasons):
    expected = list(recommendations)
    assert [row[:3] for row in found] == [row[:3] for row in expected]
    scores = [float("nan" if row[3] is None else row[3]) for row in found]
    assert scores == pytest.approx([row.score for row in expected], rel=1e-14, nan_ok=True)
    because = [", ".join(map(str, row.because[:reasons])) or None for row in expected]
    assert [row[4] for row in found] == because


@pytest.mark.parametrize("seed", range(4))
def test_a_database_gives_pythons_ranks(database, seed):  # noqa: F811
    names = [*AWKWARD, "POSTAGE", *"abcdefgh"] if seed % 2 else list(range(-3, 20))
    past = random_baskets(seed, names, [300, 12][seed // 2])
    baskets = [*random_baskets(seed + 9, names, 40), [], names, ["new" if seed % 2 else 99]]
    database.fill("TEXT" if seed % 2 else "BIGINT", [*lines_of(baskets), (None, names[0])])
    model, barred = bk.recommender(past), next(iter(bk.read(past).item_counts()))
    for options in [{}, {"k": 1, "exclude": barred}, {"k": 10**12}]:
        database.run(model.to_sql(database.dialect, **options))
        agree(database.rows(ALL), model.recommend(baskets, **options), 1)

    rules = bk.mine_rules(past, min_support=0.2, max_length=3, min_length=1, max_consequent=2)
    for one, options in [
        (rules, {}),
        (rules, {"k": 2, "by": "lift", "exclude": barred}),
        (rules, {"k": 30, "by": "conviction"}),
        (rules.filter(min_length=3), {"fill": False}),
        (rules.head(0), {"fill": False}),
    ]:
        database.run(one.to_sql(database.dialect, **options))
        agree(database.rows(ALL), one.recommend(baskets, **options), None)


def test_a_column_of_integers_or_padded_text_meets_items_from_a_text_file(database):  # noqa: F811
    model = bk.recommender([["1", "2"]] * 9 + [["3", "4"]] * 10)
    for kind, item in [("INTEGER", 1), ("TEXT", " 1 ")]:
        database.fill(kind, [(5, item)])
        database.run(model.to_sql(database.dialect, k=1))
        assert [row[::2] for row in database.rows(ALL)] == [(5, "2", "1")]
        database.run("DROP VIEW recommendations; DROP TABLE baskets")


def test_names_stay_text_under_other_settings_of_postgres(psql):  # noqa: F811
    server, model = Postgres(psql), bk.recommender(random_baskets(0, AWKWARD, 50))
    server.fill("TEXT", [(0, None)])
    settings = {"PGOPTIONS": "-c standard_conforming_strings=off", "PGCLIENTENCODING": "SJIS"}
    server.run(model.to_sql("PostgreSQL", k=99), **settings)
    assert {row[2] for row in server.rows(ALL)} == {row.item for row in model}


def test_what_sql_cannot_hold_is_refused():
    for baskets, dialect, words in [
        ([["a", "b"]], "oracle", "postgres"),
        ([["a", "b"]], None, "postgres"),
        ([[b"a", b"b"]], "sqlite", "bytes"),
        ([["a\0b", "b"]], "duckdb", "zero byte"),
    ]:
        for model in (bk.recommender(baskets), bk.mine_rules(baskets, min_count=1)):
            with pytest.raises(bk.InputError, match=words):
                model.to_sql(dialect)
