import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from basketry.sklearn import ItemsetFeatures, RuleClassifier
from tests.results.naive import baskets, count_all, small_baskets


@parametrize_with_checks([ItemsetFeatures(), RuleClassifier()])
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


@given(small_baskets, st.data())
def test_the_decision_list_equals_covering_by_hand(data, draw):
    data = data * draw.draw(st.sampled_from([1, 11]))
    labels = np.random.default_rng(len(data)).choice(["x", "y", "z"], len(data))
    model = RuleClassifier(min_confidence=0.4).fit(data, labels)
    remaining, deciding = set(range(len(data))), np.full(len(data), -1)
    right = 0
    for position, rule in enumerate(model.rules_):
        covered = [row for row in remaining if set(rule.antecedent) <= data[row]]
        votes = {f"class={one}": (labels[covered] == one).sum() for one in "xyz"}
        right += (own := votes.pop(rule.consequent[0]))
        assert own > max(votes.values())
        deciding[covered] = position
        remaining -= set(covered)
    right += (labels[list(remaining)] == model.default_class_).sum()
    assert np.array_equal(model.apply(data), deciding)
    assert model.score(data, labels) == right / len(data)
    assert right >= max((labels == one).sum() for one in "xyz")
    assert np.all(np.diff(model.rules_["laplace"]) <= 0)


def test_rules_are_readable_and_a_rare_class_gets_one():
    frame = pd.DataFrame({"age": np.arange(200) / 2, "class": ["crew"] * 199 + ["captain"]})
    fate = pd.Series(["child"] * 30 + ["adult"] * 169 + ["captain"])
    model = pickle.loads(pickle.dumps(RuleClassifier(0.05).fit(frame, fate)))
    assert model.score(frame, fate) == 1
    rules = [rule[:2] for rule in model.rules_]
    assert (["age<=14.75"], ["class=child"]) in rules
    assert model.predict_proba(frame[:1])[0].tolist() == pytest.approx(
        [0.845 / 31, 0.005 / 31, 30.15 / 31]
    )
    assert model.rules_.origin.source is None


def test_both_work_in_a_grid_search():
    data, labels = baskets("ab a b c") * 10, [1, 0, 0, 1] * 10
    pipeline = make_pipeline(ItemsetFeatures(), LogisticRegression(C=100))
    for model, grid in [
        (pipeline, {"itemsetfeatures__max_length": [1, 2]}),
        (RuleClassifier(), {"max_length": [2, 3]}),
    ]:
        assert GridSearchCV(model, grid, cv=2).fit(data, labels).best_score_ == 1
