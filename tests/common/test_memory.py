import pytest

from basketry import InputError, TooManyResults
from basketry.common.memory import Budget, parse_size


@pytest.mark.parametrize(
    ("size", "expected"),
    [(5000, 5000), (2e9, 2 * 10**9), ("2GB", 2 * 10**9), (" 1.5 mib", 3 << 19), ("64k", 64_000)],
)
def test_sizes(size, expected):
    assert parse_size(size) == expected


@pytest.mark.parametrize("size", [0, -1, True, float("nan"), "", "GB", "2 cows"])
def test_bad_sizes(size):
    with pytest.raises(InputError, match="max_memory"):
        parse_size(size)


def test_a_budget_adds_up():
    budget = Budget(100)
    budget.spend(60)
    budget.afresh().spend(100)
    budget.spend(40)
    with pytest.raises(TooManyResults, match="100 bytes"):
        budget.spend(1)
