import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from basketry import InputError
from basketry.patterns.ordering import stable_order
from tests.results.naive import baskets, itemsets_of, rules_of, small_baskets


@given(small_baskets)
def test_sorting_is_stable_and_best_first(data):
    rules = rules_of(data).with_measures("fisher_p")
    for names, descending, key in [
        (["lift"], None, lambda rule: -rule.lift),
        (["lift"], False, lambda rule: rule.lift),
        (["fisher_p"], None, lambda rule: rule.fisher_p),
        (["count", "antecedent"], None, lambda rule: (-rule.count, rule.antecedent)),
        (["length"], False, lambda rule: len(rule.antecedent)),
    ]:
        assert list(rules.sort(*names, descending=descending)) == sorted(rules, key=key)


@pytest.mark.parametrize(("names", "message"), [([], "Name what"), (["suport"], "'support'")])
def test_bad_keys_are_refused(names, message):
    with pytest.raises(InputError, match=message):
        itemsets_of(baskets("ab")).sort(*names)


@given(st.data(), st.integers(0, 40), st.integers(1, 3))
def test_the_fast_order_equals_lexsort(draw, rows, keys):
    near_ties = [0.0, -0.0, 1.0, 1 + 2e-16, 1 + 4e-16, -1.0, -1 - 2e-16, np.inf, np.nan, -np.nan]
    kinds = [st.floats(), st.sampled_from(near_ties), st.integers(2**62, 2**62 + 3)]
    columns = [
        np.array(
            draw.draw(st.lists(draw.draw(st.sampled_from(kinds)), min_size=rows, max_size=rows))
        )
        for _ in range(keys)
    ]
    assert np.array_equal(stable_order(columns), np.lexsort(columns[::-1]))
