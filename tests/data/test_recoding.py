from collections import Counter

import numpy as np
import pytest

from basketry.data import item_codes as recoding
from basketry.data.rows import offsets_of


@pytest.fixture(params=[1, 5])
def threads(request, monkeypatch):
    monkeypatch.setattr(recoding, "_VALUES_PER_THREAD", 1)
    monkeypatch.setattr(recoding, "usable_cores", lambda: request.param)


@pytest.mark.parametrize("seed", range(20))
def test_recoding_equals_brute_force(seed, threads):
    random = np.random.default_rng(seed)
    offsets = offsets_of(random.integers(7, size=random.integers(200)))
    values = random.integers(12, size=offsets[-1]).astype(random.choice(["i4", "i8"]))
    code_of = random.integers(-(seed % 2), 9, size=12).astype(np.int32)
    rows, counts = recoding.recode_rows(offsets, values, code_of, 9)
    expected = [
        [code for code in dict.fromkeys(code_of[row].tolist()) if code >= 0]
        for row in np.split(values, offsets[1:])[:-1]
    ]
    assert [row.tolist() for row in np.split(rows.items, rows.offsets[1:])[:-1]] == expected
    held = Counter(code for row in expected for code in row)
    assert counts.tolist() == [held[code] for code in range(9)]


def test_small_values_are_found_in_every_part(threads):
    values = np.random.default_rng(0).integers(3000, size=400)
    assert recoding.small_values(values).tolist() == sorted(set(values.tolist()))
    for stray in (-1, 2**40):
        assert recoding.small_values(np.append(values, stray)) is None
