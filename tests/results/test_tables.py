import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from basketry import InputError, Rules
from basketry.patterns import frames
from basketry.results import Survey
from tests.results.naive import all_rules, baskets, itemsets_of, listed, rules_of

DATA = baskets("2xabc ac b")
COLUMNS = "antecedent consequent count antecedent_count consequent_count support confidence lift"


def test_arrow_shares_the_items_and_has_the_documented_columns():
    rules = rules_of(DATA)
    table = rules.to_arrow()
    table.validate(full=True)
    assert table.column_names == COLUMNS.split()
    assert table["antecedent"].type == pa.list_(pa.dictionary(pa.int32(), pa.string()))
    codes = table["antecedent"].chunk(0).values.indices
    assert codes.buffers()[1].address == rules.antecedents.items.ctypes.data
    assert itemsets_of(DATA).to_arrow().column_names == ["items", "count", "support"]


def test_sets_are_cut_into_chunks_that_32_bit_offsets_can_span(monkeypatch):
    itemsets = itemsets_of(DATA)
    whole = itemsets.to_arrow().to_pylist()
    monkeypatch.setattr(frames, "_MOST_PER_CHUNK", 4)
    assert itemsets.to_arrow()["items"].num_chunks > 2
    assert itemsets.to_arrow().to_pylist() == whole
    assert itemsets.to_pandas().to_dict("records") == itemsets.to_polars().to_dicts() == whole


@pytest.mark.parametrize("data", [DATA, [[1, 20], [20]]])
@pytest.mark.parametrize("rows", [0, 100])
def test_frames_hold_plain_lists_and_survive_parquet(data, rows, tmp_path):
    rules, path = rules_of(data).head(rows), tmp_path / "frame.parquet"
    expected = rules.to_arrow().to_pylist()
    assert rules.to_pandas().to_dict("records") == rules.to_polars().to_dicts() == expected
    rules.to_pandas().to_parquet(path)
    assert list(map(list, pd.read_parquet(path).antecedent)) == [r.antecedent for r in rules]
    rules.to_polars().write_parquet(path)
    assert pl.read_parquet(path).to_dicts() == expected


def test_the_stream_protocol_serves_other_libraries():
    rules = rules_of(DATA)
    assert pa.table(rules).equals(rules.to_arrow())
    query = "select count(*) from rules where list_contains(consequent, 'c')"
    assert duckdb.sql(query).fetchall() == [(3,)]


def test_iteration_take_and_concat_keep_rows_whole():
    rules = rules_of(DATA).with_measures("leverage")
    assert listed(rules) == all_rules(DATA)
    parts = [rules.head(4), rules.head(0), rules.take(np.arange(4, len(rules)))]
    assert list(Rules.concat(parts)) == list(rules)
    assert rules.nbytes == 9 * 4 * 8 + 2 * 10 * 8 + (12 + 9) * 4
    with pytest.raises(InputError, match="whole number"):
        rules.head(-1)
    with pytest.raises(InputError, match="head"):
        rules[:3]


def test_with_measures_adds_each_column_once():
    rules = rules_of(baskets("2xab c")).with_measures("lift", "conviction", "conviction")
    assert rules.to_arrow().column_names == [*COLUMNS.split(), "conviction"]
    assert rules["conviction"].tolist() == [np.inf, np.inf]
    assert rules.with_measures().to_arrow().num_columns == 5 + 35


def test_a_survey_shows_one_line_for_each_threshold():
    table = {"min_count": [2, 2, 3], "min_support": [0.5, 0.5, 0.75], "length": [1, 2, 1]}
    survey = Survey(rules_of(DATA).origin, pa.table({**table, "itemsets": [1000, 2000, 3]}))
    assert [line.split() for line in repr(survey).splitlines()[-3:-1]] == [
        ["2", "0.5", "3,000", "2", "1,000", "2,000"],
        ["3", "0.75", "3", "1", "3", "0"],
    ]
    assert [row.itemsets for row in survey.head(2)] == [1000, 2000]
