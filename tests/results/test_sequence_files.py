import csv
import json
import pickle

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import basketry as bk
from basketry.results.files import description
from basketry.results.files.parquet import write_parquet

DATA = [[["gin", "limes"], ["tonic"], ["gin"]], [["gin", "limes"], ["tonic"]], [["tonic"], ["gin"]]]
AWKWARD = [[['=a "b"', "c, d"], ["e → f"], ["<i>\x1b"]]]
MINERS = [bk.mine_sequences, bk.mine_sequence_rules]


def test_order_is_plain_in_print():
    patterns, rules = (mine(DATA, min_count=2) for mine in MINERS)
    for text in (repr(patterns), patterns._repr_html_()):
        assert "(gin, limes) → tonic" in text
        assert "from 3 sequences" in text
    assert "(gin, limes) ⇒ tonic 2" in " ".join(repr(rules).split())


def test_an_item_cannot_pass_for_a_pattern():
    longest = bk.mine_sequences(AWKWARD, min_count=1, min_length=4)
    assert """(=a "b", "c, d") → 'e → f' → <i>\\x1b""" in repr(longest)
    assert "<i>" not in longest._repr_html_()


@pytest.mark.parametrize("mine", MINERS)
@pytest.mark.parametrize("data", [DATA, AWKWARD, [[[2, 10], [2]]], [[["a"]], []]])
@pytest.mark.parametrize("count", [1, 9])
def test_every_form_has_the_same_rows(mine, data, count, tmp_path):
    result = mine(data, min_count=count, window=5)
    rows, side = result.to_arrow().to_pylist(), result.side_names[0]
    patterns = [row[side] for row in rows]
    assert [row._asdict() for row in result] == rows
    assert result.to_pandas()[side].tolist() == result.to_polars()[side].to_list() == patterns
    for kind in ("parquet", "csv", "jsonl"):
        result.save(tmp_path / f"x.{kind}")
    with (tmp_path / "x.csv").open(encoding="utf-8", newline="") as file:
        assert [json.loads(row[side]) for row in csv.DictReader(file)] == patterns
    assert list(map(json.loads, (tmp_path / "x.jsonl").read_bytes().splitlines())) == rows
    for copy in (type(result).load(tmp_path / "x.parquet"), pickle.loads(pickle.dumps(result))):
        assert copy.to_arrow().to_pylist() == rows
        assert (copy.summary(), copy.origin.source) == (result.summary(), None)


def test_excel_spells_patterns_out(tmp_path):
    bk.mine_sequences(DATA, min_count=2, min_length=3).save(tmp_path / "x.xlsx")
    cells = bk.read(tmp_path / "x.xlsx", layout="table", columns=["sequence", "count"], sheet=0)
    assert cells.item_counts() == {"count=2": 1, "sequence=(gin, limes) → tonic": 1}


def test_loaded_rules_keep_their_columns_and_recommend_alike(tmp_path):
    rules = bk.mine_sequence_rules(DATA * 5, min_count=1).evaluate(DATA * 6).with_measures()
    rules.save(tmp_path / "x.parquet")
    loaded = bk.SequenceRules.load(tmp_path / "x.parquet")
    assert loaded.to_pandas().equals(rules.to_pandas())
    assert list(loaded.recommend(DATA, 2)) == list(rules.recommend(DATA, 2))


def test_a_stream_keeps_what_its_most_frequent_rules_need(tmp_path, monkeypatch):
    monkeypatch.setattr(description, "_MOST_RECOMMENDING", 3)
    rules = bk.mine_sequence_rules(DATA * 5, min_count=1)
    with (tmp_path / "x.parquet").open("wb") as file:
        write_parquet((rules.take(np.array([at])) for at in range(len(rules))), file)
    loaded, best = bk.SequenceRules.load(tmp_path / "x.parquet"), rules.sort("count").head(3)
    assert list(loaded) == list(rules)
    assert list(loaded.recommend(DATA, fill=False)) == list(best.recommend(DATA, fill=False)) != []


def test_filters_and_sorting():
    patterns, rules = (mine(DATA, min_count=1) for mine in MINERS)
    held = [row for row in patterns if {"gin", "tonic"} <= {x for e in row.sequence for x in e}]
    assert list(patterns.filter(contains=["gin", "tonic"])) == held
    chosen = rules.filter(antecedent_has="tonic", consequent_has="gin", min_reverse_count=2)
    assert [(row.antecedent, row.consequent) for row in chosen] == [([["tonic"]], ["gin"])]
    assert list(rules.sort("lift")) == sorted(rules, key=lambda row: -row.lift)


@pytest.mark.parametrize("mine", MINERS)
def test_fees_are_pointed_out(mine):
    result = mine([[f"item {n}", "POSTAGE", "tea"] for n in range(40)], min_count=5)
    assert "looks like a fee" in result.summary()


@pytest.mark.parametrize("mine", MINERS)
def test_pmml_is_refused(mine, tmp_path):
    result = mine(DATA)
    with pytest.raises(bk.InputError, match=r"PMML .* not seq"):
        result.save(tmp_path / "x.pmml")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("column", "value", "fault"),
    [
        ("antecedent", [["gin"], []], "an event is empty"),
        ("antecedent", [["limes", "gin"]], "do not ascend"),
        ("consequent", ["gin", "tonic"], "not one item"),
        ("antecedent_count", 0, "impossible counts"),
        ("reverse_count", 4, "impossible counts"),
    ],
)
def test_damage_is_named(column, value, fault, tmp_path):
    bk.mine_sequence_rules(DATA, min_count=1).save(path := tmp_path / "x.parquet")
    columns = pq.read_table(path).to_pydict()
    columns[column][0] = value
    pq.write_table(pa.table(columns, metadata=pq.read_metadata(path).metadata), path)
    with pytest.raises(bk.InputError, match=f"damaged .*{fault}"):
        bk.SequenceRules.load(path)
