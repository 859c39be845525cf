from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from basketry.common.matrices import sparse_of
from basketry.sklearn import ItemsetFeatures, RuleClassifier
from tests.results.naive import baskets, count_all, small_baskets


@parametrize_with_checks([ItemsetFeatures(), RuleClassifier(), RuleClassifier(algorithm="cpar")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@given(small_baskets, small_baskets)
def test_features_say_which_itemsets_a_row_holds(data, others):
    features = ItemsetFeatures(0.3, max_length=2).fit(data)
    sets = [set(name.split(" & ")) for name in features.get_feature_names_out()]
    assert sorted(map(sorted, sets)) == sorted(
        list(items)
        for items, count in count_all(data).items()
        if 0 < len(items) <= 2 and count / len(data) >= 0.3
    )
    others = [*others, {"unseen"}, set()]
    assert features.transform(others).tolist() == [[one <= row for one in sets] for row in others]


def test_every_form_of_the_same_data_gives_the_same_features():
    data = baskets("2xab bc c")
    flags = np.array([[item in basket for item in "abc"] for basket in data])
    expected = ItemsetFeatures().fit_transform(data)
    for X in (pd.Series(data), flags, flags * 1.0, sparse.csc_array(flags), pd.DataFrame(flags)):
        assert np.array_equal(
            ItemsetFeatures(sparse_output=True).fit_transform(X).toarray(), expected
        )


def test_a_table_gives_categories_and_ranges_that_later_rows_share():
    frame = pd.DataFrame(
        {"size": [0.5, 1.5, 2.5, 3.5], "doors": [2, 2, 4, 4], "tint": ["red", None, "red", "tan"]}
    )
    features = ItemsetFeatures(max_length=1, bins=2).set_output(transform="pandas").fit(frame)
    later = features.transform(
        pd.DataFrame({"size": [9, None], "doors": [2.0, None], "tint": ["new", "tan"]})
    )
    assert set(later) == {"size<=2", "size>2", "doors=2", "doors=4", "tint=red", "tint=tan"}
    assert [set(later.columns[row > 0]) for row in later.to_numpy()] == [
        {"size>2", "doors=2"},
        {"tint=tan"},
    ]


def test_both_work_in_a_grid_search():
    data, labels = baskets("ab a b c") * 10, [1, 0, 0, 1] * 10
    pipeline = make_pipeline(ItemsetFeatures(), LogisticRegression(C=100))
    for model, grid in [
        (pipeline, {"itemsetfeatures__max_length": [1, 2]}),
        (RuleClassifier(), {"max_length": [2, 3]}),
    ]:
        assert GridSearchCV(model, grid, cv=2).fit(data, labels).best_score_ == 1


@given(st.integers(0, 5), st.integers(0, 5), st.sampled_from("CF"), st.integers(1, 2))
def test_flags_become_sparse_in_any_order_of_memory(height, width, order, step):
    flags = np.asarray(np.random.default_rng(0).random((height, width)) < 0.5, order=order)[::step]
    assert np.array_equal(sparse_of(flags).toarray(), flags)


def items_of(X, later=None, **options):
    features = ItemsetFeatures(max_length=1, **options).fit(X)
    names = features.get_feature_names_out()
    return [set(names[row > 0]) for row in features.transform(X if later is None else later)]


@pytest.mark.parametrize(
    "hold",
    [
        list,
        pd.Series,
        pl.Series,
        lambda rows: pd.DataFrame({"basket": rows}),
        lambda rows: pd.DataFrame({"basket": [row and tuple(row) for row in rows]}),
        lambda rows: pl.DataFrame({"basket": rows}),
    ],
)
def test_baskets_are_recognised_in_any_container_and_past_a_gap(hold):
    assert items_of(hold([None, ["a", "b"], ["a"]])) == [set(), {"a", "b"}, {"a"}]


def test_baskets_beside_other_columns_are_refused():
    with pytest.raises(ValueError, match="ColumnTransformer"):
        ItemsetFeatures().fit(pd.DataFrame({"basket": [("a",), ("b",)], "age": [1, 2]}))


@pytest.mark.parametrize(
    ("X", "options", "first"),
    [
        (np.array([[5, 7], [7, 9]]), {"layout": "basket"}, {"5", "7"}),
        ([["y", "n"], ["y", "y"]], {}, {"x0=y", "x1=n"}),
        ([["y", 0.5], ["n", 1.5]], {}, {"x0=y", "x1<=1"}),
        (sparse.csr_array([[1e-60, 0], [0, 1]]), {}, {"x0"}),
        (pd.DataFrame({"a": [True, False], "b": [0, 1], "c": pd.array([1, 0])}), {}, {"a", "c"}),
        (pd.DataFrame({"zip": pd.Categorical(range(100, 120))}), {}, {"zip=100"}),
        (pd.DataFrame({"id": pd.array([2**60 + 1, 2**60, None])}), {}, {f"id={2**60 + 1}"}),
        (pd.DataFrame({"score": [0.5] + [9.5] * 9}), {}, {"score<=5"}),
        (pd.DataFrame({"wait": pd.to_timedelta(range(20), "min")}), {}, {"wait<=270"}),
    ],
)
def test_each_column_is_read_by_its_own_type(X, options, first):
    assert items_of(X, **options)[0] == first


def test_dates_fall_in_ranges_whatever_their_type():
    days = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=4, freq="2D")})
    later = pd.DataFrame({"day": [date(2019, 5, 5), date(2021, 5, 5), None]})
    assert items_of(days, later, bins=2) == [{"day<=2020-01-04"}, {"day>2020-01-04"}, set()]


def test_flags_are_still_known_once_a_gap_has_made_them_numbers():
    frame = pd.DataFrame({"member": [True, False], "tint": ["red", "tan"]})
    later = frame.assign(member=[1.0, np.nan])
    assert items_of(frame, later) == [{"member=True", "tint=red"}, {"tint=tan"}]
    assert items_of(later, frame) == [{"member=1", "tint=red"}, {"tint=tan"}]


def test_names_pass_through_a_pipeline_of_arrays():
    pipeline = make_pipeline(SimpleImputer(), ItemsetFeatures())
    pipeline.fit(pd.DataFrame({"doors": [2, 2, 5, None]}))
    assert set(pipeline.get_feature_names_out()) == {"doors=2", "doors=3", "doors=5"}


def test_a_second_fit_forgets_the_first():
    features = ItemsetFeatures().fit(pd.DataFrame({"tea": [1, 0]})).fit(baskets("ab a"))
    assert not hasattr(features, "feature_names_in_")
    assert not hasattr(features, "n_features_in_")


def test_many_rows_give_a_sparse_matrix_that_liblinear_takes():
    flags = np.random.default_rng(0).random((70_000, 2)) < [0.6, 0.3]
    features = ItemsetFeatures(sparse_output=True).fit_transform(flags)
    assert np.array_equal(features.toarray(), np.c_[flags, flags.all(axis=1)])
    assert features.indices.dtype == np.int32


def test_a_column_of_fixed_size_lists_holds_baskets():
    assert items_of(pl.Series([[1, 2], [2, 3]], dtype=pl.Array(pl.Int64, 2)))[0] == {"1", "2"}
