from io import StringIO
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from basketry.mlxtend import (
    TransactionEncoder,
    apriori,
    association_rules,
    fpgrowth,
    fpmax,
    hmine,
)
from tests.results.naive import all_rules, baskets, count_all, small_baskets


def onehot(data):
    return TransactionEncoder().set_output(transform="pandas").fit_transform(data)


def by_sides(rules, column):
    sides = zip(rules["antecedents"], rules["consequents"], strict=True)
    return dict(zip(sides, rules[column], strict=True))


@given(
    small_baskets,
    st.sampled_from([apriori, fpgrowth, hmine]),
    st.sampled_from([bool, int, float, "boolean", pd.SparseDtype(bool), pd.SparseDtype(int, 1)]),
    st.sampled_from([None, 2, np.inf]),
)
def test_itemsets_equal_brute_force_and_come_in_order(data, mine, dtype, max_len):
    found = mine(onehot(data).astype(dtype), 0.25, use_colnames=True, max_len=max_len)
    assert found.to_numpy().tolist() == [
        [count / len(data), frozenset(items)]
        for items, count in sorted(count_all(data).items(), key=lambda one: (len(one[0]), one[0]))
        if 0 < len(items) <= (max_len or 9) and count / len(data) >= 0.25
    ]


@given(small_baskets)
def test_maximal_sets_equal_brute_force_in_columns_of_mixed_types(data):
    frame = onehot(data).assign(none=0.0)
    everything = apriori(frame, 0.25).to_numpy().tolist()
    assert fpmax(frame, 0.25).to_numpy().tolist() == [
        row for row in everything if not any(row[1] < other for _, other in everything)
    ]


def test_items_are_positions_or_whatever_labels_the_columns():
    frame = onehot(baskets("7xab 93xc"))
    assert repr(fpmax(frame, 0.07)["itemsets"].tolist()) == "[frozenset({2}), frozenset({0, 1})]"
    labels = [" a ", ("b", 1), 2.5]
    found = fpmax(frame.set_axis(labels, axis=1), 0.07, use_colnames=True)
    assert found["itemsets"].tolist() == [{2.5}, {" a ", ("b", 1)}]


@pytest.mark.parametrize(
    "frame", [pd.DataFrame([[]]), pd.DataFrame([[False]]), onehot(baskets("a b c"))]
)
def test_no_itemsets_make_an_empty_frame(frame):
    assert apriori(frame).to_dict("list") == {"support": [], "itemsets": []}


def test_progress_is_printed_by_level(capsys):
    apriori(onehot(baskets("abc")), verbose=1)
    assert capsys.readouterr().out.endswith(
        "\rProcessing 4 combinations | Sampling itemset size 3\n"
    )


@given(small_baskets, st.sampled_from([1 / 3, 0.8, 1]))
def test_rules_equal_brute_force_even_on_the_threshold(data, least):
    itemsets, total = apriori(onehot(data), 0.01, use_colnames=True), len(data)
    expected = {
        (frozenset(a), frozenset(c)): counts
        for a, c, *counts in all_rules(data, max_consequent=None)
    }
    for metric, value in {
        "confidence": lambda both, left, right: both / left,
        "lift": lambda both, left, right: both * total / (left * right),
        "consequent support": lambda both, left, right: right / total,
    }.items():
        rules = association_rules(itemsets, metric=metric, min_threshold=least)
        values = {sides: value(*counts) for sides, counts in expected.items()}
        assert by_sides(rules, metric) == {k: v for k, v in values.items() if v >= least}


def test_all_metrics_have_their_columns_and_a_repeated_set_counts_by_its_last_row():
    itemsets = apriori(onehot(baskets("3xab b")), use_colnames=True)
    rules = association_rules(pd.concat([itemsets.assign(support=0.5), itemsets]), 4)
    assert rules.to_dict("records") == [
        {
            "antecedents": {"a"},
            "consequents": {"b"},
            "antecedent support": 0.75,
            "consequent support": 1,
            "support": 0.75,
            "confidence": 1,
            "lift": 1,
            "representativity": 1,
            "leverage": 0,
            "conviction": np.inf,
            "zhangs_metric": 0,
            "jaccard": 0.75,
            "certainty": 0,
            "kulczynski": 0.875,
        }
    ]


def test_supports_that_are_no_fractions_still_give_rules():
    frame = pd.DataFrame(
        {"itemsets": [["a"], ["b"], ["a", "b"]], "support": np.sqrt([0.5, 0.3, 0.2])}
    )
    rules = association_rules(frame, return_metrics=["confidence"])
    assert rules.to_numpy().tolist() == [[{"b"}, {"a"}, pytest.approx(np.sqrt(2 / 3))]]


def test_cropped_itemsets_need_support_only():
    frame = pd.DataFrame(
        {"itemsets": [tuple("abc"), *combinations("abc", 2)], "support": [0.2, 0.3, 0.2, 0.1]}
    )
    with pytest.raises(KeyError, match="support_only"):
        association_rules(frame)
    rules = association_rules(frame, support_only=True, min_threshold=0.2)
    assert sorted(rules["support"]) == [0.2] * 8 + [0.3] * 2
    assert rules["lift"].isna().all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda df: apriori(df, 0.0), r"`\(0, 1\]`. Got 0.0"),
        (lambda df: apriori(df * 2), "Found value 2"),
        (lambda df: hmine(df.where(df)), "has gaps"),
        (lambda df: fpgrowth(df.where(df), null_values=True), "not supported"),
        (lambda df: apriori(df.to_numpy()), "DataFrame"),
        (lambda df: association_rules(df), "'support' and 'itemsets'"),
        (lambda df: association_rules(apriori(df)[:0]), "empty"),
        (lambda df: association_rules(apriori(df), metric="lfit"), "'lift'"),
        (lambda df: association_rules(apriori(df), "lift"), "metric='lift'"),
    ],
)
def test_bad_input_is_a_value_error(call, message):
    with pytest.raises(ValueError, match=message):
        call(onehot(baskets("ab a")))


def test_the_encoder_goes_both_ways():
    encoder, data = TransactionEncoder(), [["b", "a", "b"], [], ["c"]]
    flags = encoder.fit_transform(data)
    assert encoder.columns_ == ["a", "b", "c"]
    assert flags.tolist() == [[True, True, False], [False] * 3, [False, False, True]]
    assert encoder.transform(data[:2], sparse=True).toarray().tolist() == flags[:2].tolist()
    assert encoder.inverse_transform([]) == []
    assert encoder.inverse_transform(flags) == [["a", "b"], [], ["c"]]
    with pytest.raises(AttributeError, match="columns_"):
        clone(encoder).transform(data)


@pytest.mark.parametrize(
    "items", [(0, 1), (-1, 7), (3, 2**31), (2**70, 1), ("a", 1), ((1, 2), 0.5)]
)
def test_rules_take_any_hashable_items(items):
    first, second = (frozenset([item]) for item in items)
    frame = pd.DataFrame({"support": [0.5, 1.0, 0.5], "itemsets": [first, second, first | second]})
    rules = association_rules(frame)
    assert rules[["antecedents", "consequents", "confidence"]].values.tolist() == [
        [first, second, 1]
    ]


@pytest.mark.parametrize(
    "padded",
    [
        pd.read_csv(StringIO("jam,tea\ntea,\n,\n"), header=None),
        pd.Series(["jam,tea", "tea", None]).str.split(",", expand=True),
        pd.DataFrame({"items": [["jam", "tea"], ["tea"], None]}),
        pd.Series([["jam", "tea"], ["tea"], np.nan]),
        np.array([["jam", "tea"], ["tea", np.nan], [None, pd.NA]], object),
        [["jam", "tea"], [float("nan"), "tea"], [float("nan")]],
    ],
)
def test_the_encoder_reads_rows_and_skips_padding(padded):
    expected = {"jam": [True, False, False], "tea": [True, True, False]}
    assert onehot(padded).to_dict("list") == expected
    encoder = TransactionEncoder().fit(padded)
    assert encoder.inverse_transform(encoder.transform(padded)) == [["jam", "tea"], ["tea"], []]
    with pytest.raises(KeyError, match="ham"):
        encoder.transform([[None, "ham"]])


def test_padded_integers_stay_integers():
    frame = pd.DataFrame({0: [7, 2**60 + 1], 1: [3, np.nan]})
    assert repr(TransactionEncoder().fit(frame).columns_) == f"[3, 7, {2**60 + 1}]"
    assert repr(TransactionEncoder().fit(np.array([[7, 3], [3, np.nan]])).columns_) == "[3, 7]"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"order": ["A1", "A1"], "product": ["jam", "tea"]}), "'order', 'product'"),
        (pd.DataFrame({"items": ["jam,tea", "tea"]}), "the text 'jam,tea'"),
        (["jam", "tea"], "cut into letters"),
        (pd.DataFrame([[True, False], [True, True]]), "one-hot already"),
        (pa.table({"first": ["jam"], "second": ["tea"]}), "not a pyarrow"),
    ],
)
def test_the_encoder_refuses_what_may_not_be_baskets(data, message):
    encoder = TransactionEncoder().fit([["jam", "tea"]])
    for method in (encoder.fit, encoder.transform, encoder.fit_transform):
        with pytest.raises(ValueError, match=message):
            method(data)


def test_rules_from_maximal_sets_name_fpmax_and_a_missing_subset():
    maximal = fpmax(onehot(baskets("2xab c")), use_colnames=True)
    with pytest.raises(KeyError, match=r"no row for \{'[ab]'\}\. fpmax"):
        association_rules(maximal)


@pytest.mark.parametrize("mine", [apriori, fpmax])
def test_sparse_columns_may_have_any_integer_names(mine):
    frame = onehot([[10, 30], [10, 30], [20]]).astype(pd.SparseDtype(bool))
    assert mine(frame, use_colnames=True).to_numpy().tolist()[-1] == [2 / 3, {10, 30}]
    assert mine(frame).to_numpy().tolist()[-1] == [2 / 3, {0, 2}]


@pytest.mark.parametrize("digits", [None, "%.15g"])
@pytest.mark.parametrize("labels", [["it's, {a}", 'caf\xe9 "b"', "7"], [-1, 2.5, ("c", 1)]])
def test_itemsets_from_a_csv_file_give_the_same_rules_even_on_the_threshold(labels, digits):
    frame = onehot(baskets("4xab a 6998xc")).set_axis(labels, axis=1)
    itemsets = apriori(frame, 0.0001, use_colnames=True)
    reloaded = pd.read_csv(StringIO(itemsets.to_csv(float_format=digits)))
    rules = association_rules(reloaded, min_threshold=0.8)
    assert sorted(rules["confidence"]) == [0.8, 1]
    assert rules.equals(association_rules(itemsets, min_threshold=0.8))


@pytest.mark.parametrize(
    "text", ["frozenset({np.str_('a'), np.int64(7)})", "{'a', 7}", '["a", 7]', " ('a', 7)"]
)
def test_a_set_may_be_printed_in_several_ways(text):
    frame = pd.DataFrame({"support": [0.9], "itemsets": [text]})
    rules = association_rules(frame, support_only=True)
    assert set(rules["antecedents"]) == {frozenset("a"), frozenset([7])}


@pytest.mark.parametrize("text", ["jam, tea", "'jam'", "", "frozenset({'jam', 't", "{print(1)}"])
def test_other_text_is_not_cut_into_letters(text):
    with pytest.raises(ValueError, match="not a printed set"):
        association_rules(pd.DataFrame({"support": [0.9], "itemsets": [text]}), support_only=True)
