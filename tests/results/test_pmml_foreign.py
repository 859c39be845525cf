"""Other programs' PMML files."""

import math
import re

import numpy as np
import pytest

import basketry as bk
from basketry import InputError, Itemsets, Rules
from tests.results.pmml_files import TEA, exported, model

TEA_RULE = (["tea"], ["jam"], 3, 5, 4)


@pytest.fixture
def load(tmp_path):
    def loaded(text, kind=Rules, encoding="utf-8"):
        (path := tmp_path / "model.xml").write_bytes(text.encode(encoding))
        return kind.load(path)

    return loaded


@pytest.fixture(scope="module")
def rules():
    """An odd total, so that few fractions are short."""
    rng = np.random.default_rng(0)
    held = rng.random((9835, 7)) < np.linspace(0.05, 0.8, 7)
    baskets = [[f"item {at}" for at in np.flatnonzero(row)] or ["other"] for row in held]
    return bk.mine_rules(baskets, min_count=20, min_length=1, max_length=3, max_consequent=2)


def counts(result):
    return [tuple(row[:5]) for row in result]


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"spell": lambda value: repr(float(value))},
        {"spell": "{:.7E}".format},
        {"spell": lambda value: repr(float(np.float32(value)))},
        {"spell": "{:.4f}".format, "set_supports": True},
        {"spell": lambda value: f"{math.floor(value * 1e6) / 1e6:.6f}"},
        {"measures": (), "set_supports": True},
        {"measures": ("leverage",)},
        {"measures": ("affinity",)},
        {"measures": ("lift", "leverage", "affinity"), "spell": "{:.6g}".format},
    ],
)
def test_counts_are_recovered_exactly(load, rules, style):
    for some in (rules, rules.take(np.arange(0, len(rules), 40))):
        loaded = load(exported(some, **style))
        assert counts(loaded) == counts(some)
        assert not loaded.origin.notes


@pytest.mark.parametrize("spell", ["{:.1f}", "{:.2f}", "{:.3f}", "{:.2g}", "{:.3g}"])
@pytest.mark.parametrize("set_supports", [False, True])
@pytest.mark.parametrize("step", [1, 9])
def test_rounded_counts_are_no_further_off_than_the_note_says(
    load, rules, spell, set_supports, step
):
    rules = rules.take(np.arange(0, len(rules), step))
    loaded = load(exported(rules, spell.format, set_supports=set_supports))
    unsure, most = re.search(r"of ([\d,]+) of .* up to ([\d,]+)", loaded.summary()).groups()
    errors = np.abs(np.array(loaded.tallies) - rules.tallies).max(axis=0)
    assert errors.max() <= int(most.replace(",", ""))
    assert np.count_nonzero(errors) <= int(unsure.replace(",", ""))


def test_rough_supports_do_not_spoil_the_confidence(load):
    body = TEA.replace('"0.3" confidence="0.6" lift="1.5"', '"0.3" confidence="0.617"')
    (rule,) = loaded = load(model(body, 100_000))
    assert rule.confidence == pytest.approx(0.617, abs=1e-4)
    assert "estimates" in loaded.summary()


def test_a_confidence_of_1_is_as_exact_as_the_other_figures(load):
    baskets = [["a", "b"]] * 700 + [["b"]] * 100 + [["c"]] * 201
    rules = bk.mine_rules(baskets, min_count=1, min_confidence=1)
    assert counts(loaded := load(exported(rules))) == [(["a"], ["b"], 700, 700, 800)]
    assert not loaded.origin.notes


def test_a_missing_lift_is_found_from_other_rules(load, rules):
    pairs = rules.filter(max_length=2)
    assert counts(loaded := load(exported(pairs, measures=()))) == counts(pairs)
    assert not loaded.origin.notes


def test_a_lift_that_cannot_be_found_is_the_lowest_and_makes_no_best_seller(load, tmp_path):
    loaded = load(model(TEA.replace(' lift="1.5"', "").replace(' support="0.4"', "")))
    assert counts(loaded) == [(["tea"], ["jam"], 3, 5, 8)]
    assert "For 1 rule, neither a lift nor a support" in loaded.summary()
    loaded.save(again := tmp_path / "again.parquet")
    for rules in (loaded, Rules.load(again)):
        assert [row.score for row in rules.recommend([["tea"], ["milk"]])] == [0.6, 0.3]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("4_1", "3_0").replace("4.1", "3.0"),
        lambda text: text.replace("http://www.dmg.org/PMML-4_1", "https://example.org/own"),
        lambda text: re.sub(' xmlns=".*?"', "", text),
        lambda text: re.sub("<(/?)", r"<\1p:", text).replace("xmlns", "xmlns:p"),
        lambda text: "\n <!-- <!DOCTYPE x> -->" + text.replace("\n", "\r\n"),
        lambda text: text.replace('"10"', '"1e+01"').replace('"0.3"', '" 3E-1 "'),
        lambda text: text.replace('"1.5"', '"NA"').replace('"0.6"', '"+.6"'),
        lambda text: text.replace('"tea"', '" tea "'),
        lambda text: text.replace("<MiningSchema>", f"<Extension>{TEA}</Extension><MiningSchema>"),
        lambda text: text.replace("</PMML>", "<TreeModel/></PMML>"),
        lambda text: text.replace(TEA, "\n".join(TEA.splitlines()[::-1])),
    ],
)
def test_spellings_of_one_model(load, change):
    assert counts(load(change(model()))) == [TEA_RULE]


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [
        ("UTF-8", "utf-8-sig"),
        ("UTF-16", "utf-16"),
        ("UTF-16", "utf-16-be"),
        ("ISO-8859-1", "latin-1"),
        ("windows-1252", "cp1252"),
    ],
)
def test_encodings_are_read_and_none_hides_a_doctype(load, declared, encoding):
    start, text = f'<?xml version="1.0" encoding="{declared}"?>', model().replace("tea", "thé")
    assert counts(load(start + text, encoding=encoding))[0][0] == ["thé"]
    with pytest.raises(InputError, match="has a DOCTYPE"):
        load(f'{start}<!DOCTYPE PMML [<!ENTITY e "x">]>{text}', encoding=encoding)


def test_entities_are_refused(load, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    doubling = "".join(f'<!ENTITY e{n + 1} "&e{n};&e{n};">' for n in range(9))
    for doctype in (
        f'[<!ENTITY e0 "x">{doubling}]',
        f'[<!ENTITY e9 SYSTEM "{secret.as_uri()}">]',
        f'[<!ENTITY % p SYSTEM "{secret.as_uri()}">%p;]',
        f'SYSTEM "{secret.as_uri()}"',
    ):
        with pytest.raises(InputError, match="has a DOCTYPE"):
            load(f"<!DOCTYPE PMML {doctype}>" + model().replace("<Header/>", "<H>&e9;</H>"))


@pytest.mark.parametrize(
    ("attributes", "name"),
    [
        ('value="area=north" field="area" category="north"', "area=north"),
        ('value="north" field="area" category="north"', "area=north"),
        ('value="north" field="area"', "area=north"),
        ('value="area=north" field="area"', "area=north"),
        ('value="area=north"', "area=north"),
        ('value="tea" field="tea" category="T"', "tea"),
        ('value="true" field="tea" category="true"', "tea"),
        ('value="tea=false" field="tea" category="false"', "tea=false"),
    ],
)
def test_a_tables_items_are_named_as_read_names_them(load, attributes, name):
    fields = '<MiningField name="area"/><MiningField name="tea"/>'
    (rule,) = load(model(TEA.replace('value="tea"', attributes), fields=fields))
    assert rule.antecedent == [name]


def test_items_keep_the_value_that_baskets_hold(load):
    loaded = load(model(TEA.replace('"tea"', '"4011" field="item" mappedValue="Tea"')))
    assert counts(loaded)[0][0] == ["4011"]
    assert "mappedValue" in loaded.summary()


def test_declared_integers_are_integers(load):
    text = model(TEA.replace("tea", "10").replace("jam", "9")).replace("string", "integer")
    assert counts(load(text)) == [([10], [9], 3, 5, 4)]


def test_the_models_own_figures_are_kept(load):
    stated = 'numberOfItems="169" numberOfRules="2" minimumSupport="0.25" functionName'
    summary = load(model().replace("functionName", stated)).summary()
    assert summary.splitlines() == [
        "1 rule from 10 transactions of 169 items",
        "min_support=0.25",
        "The file speaks of 2 rules, but holds 1.",
    ]


def test_a_model_without_rules_is_itemsets(load):
    body = TEA[: TEA.index("<AssociationRule")] + '<Itemset id="none" support="1"/>'
    assert list(load(model(body), Itemsets)) == [(["tea"], 5, 0.5), (["jam"], 4, 0.4)]
    assert "off by up to 50" in load(model(body, 1000), Itemsets).summary()
    with pytest.raises(InputError, match="holds itemsets, not rules"):
        load(model(body))
    with pytest.raises(InputError, match="no support for 1 itemset"):
        load(model(body.replace(' support="0.4"', "")), Itemsets)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("PMML", "html", "not PMML: it starts with 'html'"),
        ("AssociationModel", "TreeModel", "holds 'TreeModel'"),
        ("</PMML>", "<AssociationModel/></PMML>", "several models"),
        ("<PMML", '<?xml version="1.0" encoding="Shift_JIS"?><PMML', "Save it as UTF-8"),
        ("<PMML", '<?xml version="1.0" encoding="none"?><PMML', "Save it as UTF-8"),
        ("tea", "&tea;", "undefined entity"),
        ('"10"', '"0"', "how many transactions"),
        ("numberOfTransactions", "size", "how many transactions"),
        ('"10"', '"-10"', "numberOfTransactions is '-10'"),
        ('"10"', '"10.5"', "numberOfTransactions is '10.5'"),
        ('itemRef="t"', 'itemRef="x"', "an item with the id 'x'"),
        ('consequent="J"', 'consequent="X"', "an itemset with the id 'X'"),
        ('id="j"', 'id="t"', "several items have the id 't'"),
        ('id="J"', 'id="T"', "several itemsets have the id 'T'"),
        ('"jam"', '"tea"', "several items are called 'tea'"),
        ('"jam"', '" "', "'j' has no value"),
        ('<ItemRef itemRef="t"/>', '<ItemRef itemRef="t"/>' * 2, "an item twice"),
        ('consequent="J"', 'consequent="T"', "both sides"),
        (' confidence="0.6"', "", "rule 1 has no confidence"),
        ('"0.6"', '"0,6"', "confidence '0,6' is not a number"),
        ('"0.6"', '"60"', "confidence of 60 is impossible"),
        ('"1.5"', '"-1.5"', "lift of -1.5 is impossible"),
        ('"0.3"', '"0.9"', "no count out of 10 transactions fits"),
        ('"1.5"', '"9.5"', "fits its figures for {'jam'}"),
    ],
)
def test_a_faulty_file_is_refused_by_name(load, old, new, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(model().replace(old, new))


def test_rules_that_would_not_fit_in_memory_are_refused(load, monkeypatch):
    monkeypatch.setattr("basketry.results.files.pmml.sets.available_memory", lambda: 100)
    with pytest.raises(InputError, match="more memory than is free"):
        load(model())


def test_a_file_cut_anywhere_is_refused(load):
    text = model().strip()
    for stop in range(1, len(text)):
        with pytest.raises(InputError, match="cut short"):
            load(text[:stop])
