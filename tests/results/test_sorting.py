import pytest
from hypothesis import given

from basketry import InputError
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
