import pickle
import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_wine, make_classification
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_score

import basketry as bk
from basketry.sklearn import RuleClassifier
from tests.results.naive import baskets

both = pytest.mark.parametrize("algorithm", ["list", "cpar"])


def customers(seed, rows=600):
    """Columns of every kind, and three classes that depend on most of them."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "spend": rng.normal(size=rows) * 10.0 ** rng.integers(-6, 9),
            "visits": rng.integers(0, 6, rows),
            "tint": rng.choice(["red", "tan", "ash", "jet", "sky"], rows),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), "h"),
        }
    ).mask(rng.random((rows, 4)) < 0.1)
    labels = np.select(
        [
            (frame.spend > 0) & frame.tint.isin(["tan", "ash", "jet", "sky"]),
            frame.visits.isna() | ((frame.visits <= 2) & (frame.day > "2024-01-20")),
        ],
        ["x", "y"],
        "z",
    )
    return frame, np.where(rng.random(rows) < 0.1, rng.choice(list("xyz"), rows), labels)


def holds(frame, item):
    """What a reader takes a condition to mean."""
    name, sign, text = re.fullmatch(r"(\w+)(<=|>|!=|=| is )(.+)", item).groups()
    column = frame[name]
    if sign == " is ":
        return {"missing": column.isna(), "known": column.notna()}[text]
    if sign in ("=", "!="):
        return column.notna() & ((column == text) == (sign == "="))
    cut = pd.Timestamp(text) if name == "day" else float(text)
    return column <= cut if sign == "<=" else column > cut


def applying(model, frame):
    rows = [np.all([holds(frame, item) for item in r.antecedent], axis=0) for r in model.rules_]
    return np.array(rows)


def classes_of(model):
    return np.array([rule.consequent[0].removeprefix("class=") for rule in model.rules_])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("options", [{}, {"penalty": 0, "max_rules": 8}, {"by": "confidence"}])
def test_a_list_does_what_it_says(seed, options):
    model = RuleClassifier(**options).fit(*customers(seed))
    later = customers(seed, 900)[0]
    applies = applying(model, later)
    first = np.where(applies.any(axis=0), applies.argmax(axis=0), -1)
    assert np.array_equal(model.apply(later), first)
    answers = np.append(classes_of(model), model.default_class_)
    assert np.array_equal(model.predict(later), answers[first])


@both
@pytest.mark.parametrize("seed", range(4))
def test_the_figures_of_each_rule_equal_a_recount(algorithm, seed):
    frame, labels = customers(seed)
    model = RuleClassifier(0.1, 0.8, algorithm=algorithm, max_length=4).fit(frame, labels)
    rules, deciding = model.rules_, model.apply(frame)
    applies, is_own = applying(model, frame), classes_of(model)[:, None] == labels
    decides = deciding == np.arange(len(rules))[:, None]
    assert np.all(applies >= decides)
    assert np.array_equal(rules["antecedent_count"], applies.sum(axis=1))
    assert np.array_equal(rules["count"], (applies & is_own).sum(axis=1))
    assert np.array_equal(rules["consequent_count"], is_own.sum(axis=1))
    assert np.array_equal(rules["decided"], decides.sum(axis=1))
    right = np.nan_to_num(rules["accuracy"]) * rules["decided"]
    assert right == pytest.approx((decides & is_own).sum(axis=1))
    assert rules["length"].max() <= 4
    assert np.all(rules["count"] / rules["consequent_count"] >= 0.1)
    assert rules["accuracy" if algorithm == "list" else "confidence"].min() >= 0.8


@both
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("share", [0.5, 0.1])
def test_noise_gives_no_rules_and_the_plain_shares(algorithm, seed, share):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(2500, 12)), rng.random(2500) < share
    model = RuleClassifier(algorithm=algorithm).fit(X[:500], y[:500])
    assert len(model.rules_) == 0
    assert "No rule stands out" in repr(model.rules_)
    assert model.predict_proba(X[500:])[:, 1] == pytest.approx(y[:500].mean(), abs=0.001)


@both
def test_chances_stay_honest_when_noise_is_let_in(algorithm):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(2400, 8)), rng.random(2400) < 0.5
    model = RuleClassifier(algorithm=algorithm, penalty=0).fit(X[:400], y[:400])
    assert len(model.rules_) >= 10
    assert log_loss(y[400:], model.predict_proba(X[400:])) < 0.71


@both
def test_chances_come_true_on_new_rows(algorithm):
    X, y = make_classification(6000, 10, n_informative=5, n_classes=3, flip_y=0.2, random_state=0)
    model = RuleClassifier(algorithm=algorithm).fit(X[:1000], y[:1000])
    chances, predicted = model.predict_proba(X[1000:]), model.predict(X[1000:])
    assert np.array_equal(predicted, chances.argmax(axis=1))
    claimed, is_right = chances.max(axis=1), predicted == y[1000:]
    for half in np.array_split(np.argsort(claimed), 2):
        assert claimed[half].mean() == pytest.approx(is_right[half].mean(), abs=0.06)


def test_a_planted_rule_is_found_among_idle_columns_and_ids():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 100, (2000, 30))).add_prefix("c")
    frame["id"] = [f"u{at}" for at in range(2000)]
    y = ((frame.c3 > 79) & (frame.c7 <= 49)) ^ (rng.random(2000) < 0.03)
    (rule,) = RuleClassifier().fit(frame, y.rename("left")).rules_
    assert rule[:2] == (["c3>79", "c7<=49"], ["left=True"])


@both
def test_a_class_of_one_in_a_thousand_is_found_in_a_tail(algorithm):
    X = np.random.default_rng(0).normal(size=(40_000, 3))
    y = X[:, 1] > 3.1
    predicted = RuleClassifier(algorithm=algorithm).fit(X[:20_000], y[:20_000]).predict(X[20_000:])
    assert (predicted & y[20_000:]).sum() > 0.8 * (predicted | y[20_000:]).sum()


def test_a_list_finds_two_columns_that_tell_nothing_alone():
    X = np.random.default_rng(0).normal(size=(2000, 4))
    y = (X[:, 0] > 0) ^ (X[:, 1] > 0)
    assert RuleClassifier().fit(X[:1000], y[:1000]).score(X[1000:], y[1000:]) > 0.97


@both
def test_real_data_is_classified_well(algorithm):
    X, y = load_wine(return_X_y=True)
    assert cross_val_score(RuleClassifier(algorithm=algorithm), X, y).mean() > 0.88


@both
@pytest.mark.parametrize("most", [1, 2, 5])
def test_max_rules_is_kept_and_used(algorithm, most):
    labels = np.arange(400) % 20
    frame = pd.DataFrame({"code": labels.astype(str)})
    model = RuleClassifier(algorithm=algorithm, max_rules=most).fit(frame, labels)
    assert len(model.rules_) == most
    assert model.score(frame, labels) == (most + 1) / 20
    assert "max_rules may" in repr(model.rules_)
    assert RuleClassifier(algorithm=algorithm).fit(frame, labels).score(frame, labels) == 1


@both
def test_baskets_in_any_form_give_one_model_and_absence_can_decide(algorithm):
    data, labels = baskets("30xab 30xa 20xb 20xc"), [1] * 30 + [0] * 70
    flags = np.array([[item in basket for item in "abc"] for basket in data])
    for X in (data, bk.read(data), flags, sparse.csr_array(flags)):
        model = RuleClassifier(algorithm=algorithm).fit(X, labels)
        assert model.predict(X).tolist() == labels
    model.fit(data, labels)
    assert model.predict([["b", "new", "a"], []]).tolist() == [1, 0]


def test_rules_are_readable_and_a_rare_class_gets_one(tmp_path):
    frame = pd.DataFrame({"age": np.arange(200) / 2, "class": ["crew"] * 199 + ["captain"]})
    fate = pd.Series(["child"] * 30 + ["adult"] * 169 + ["captain"])
    model = pickle.loads(pickle.dumps(RuleClassifier(0.05).fit(frame, fate)))
    assert model.score(frame, fate) == 1
    assert re.search(r"age<=14.8 +→ +class=child +30 +100.0%", repr(model.rules_))
    assert "the answer is class=adult. The rules leave 169 rows" in repr(model.rules_)
    model.rules_.save(tmp_path / "rules.parquet")
    assert list(bk.Rules.load(tmp_path / "rules.parquet")) == list(model.rules_)


def test_a_threshold_lies_midway_between_the_rows_that_matter():
    size = np.r_[np.arange(101), [0, 10, 90, 100] * 30]
    frame = pd.DataFrame({"size": size, "kind": ["a"] * 101 + ["b"] * 120})
    model = RuleClassifier().fit(frame, (frame.kind == "b") & (frame["size"] > 50))
    assert next(iter(model.rules_)).antecedent == ["kind=b", "size>49"]


def test_a_rule_exactly_on_its_classes_threshold_is_kept():
    data, labels = baskets("7xa 93xb 200xb"), [0] * 100 + [1] * 200
    assert RuleClassifier(0.07).fit(data, labels).predict(baskets("a b")).tolist() == [0, 1]
    assert ["a"] not in [r.antecedent for r in RuleClassifier(0.08).fit(data, labels).rules_]


@both
@pytest.mark.parametrize(
    "column",
    [
        [0.5] * 4,
        [None] * 4,
        [np.nan] * 4,
        ["a"] * 4,
        [np.inf, -np.inf] * 2,
        [-1.7e308, 1.7e308, 0.5, 5e-324],
    ],
)
def test_columns_that_tell_nothing_give_the_majority(algorithm, column):
    frame = pd.DataFrame({"odd": column * 3})
    model = RuleClassifier(algorithm=algorithm).fit(frame, [1] * 8 + [0] * 4)
    assert model.predict(frame).tolist() == [1] * 12


@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "forest"},
        {"max_rules": 0},
        {"max_rules": "few"},
        {"max_length": 1},
        {"penalty": -1},
        {"penalty": np.inf},
        {"min_support": 5},
        {"min_confidence": "high"},
        {"bins": 1},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(bk.InputError, match=next(iter(options))):
        RuleClassifier(**options).fit(*customers(0, 20))
