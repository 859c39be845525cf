import numpy as np
import pyarrow as pa
import pytest

from basketry.reading.encoding import numbering
from basketry.reading.encoding.numbering import numbered


def assert_numbered(chunks):
    known = {}
    cells = pa.chunked_array(chunks).to_pylist()
    expected = [known.setdefault(cell, len(known)) for cell in cells]
    numbers, values = numbered(chunks)
    assert (numbers.tolist(), values.to_pylist()) == (expected, list(known))
    assert values.type == chunks[0].type


@pytest.fixture(autouse=True)
def little_room(monkeypatch):
    monkeypatch.setattr(numbering, "_FIRST_ROOM", 2)
    monkeypatch.setattr(numbering, "_CELLS_PER_SLICE", 100)


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.binary()])
@pytest.mark.parametrize("seed", range(5))
def test_texts_are_numbered_as_a_dict_would(kind, seed, monkeypatch):
    monkeypatch.delattr(numbering, "_numbered_by_arrow")
    random = np.random.default_rng(seed)
    texts = ["".join("a\0"[bit] for bit in random.integers(2, size=n % 27)) for n in range(200)]
    column = pa.array(texts, kind).take(random.integers(200, size=600))
    assert_numbered([column[3:250], column[:0], column[250:]])
    assert_numbered([column[:0]])


@pytest.mark.parametrize("dtype", ["i1", "i4", "i8", "u8", "f8"])
def test_numbers_and_nulls(dtype):
    values = np.random.default_rng(0).integers(-20_000, 20_000, 30_000).astype(dtype)
    assert_numbered([pa.array(values)[5:]])
    assert_numbered([pa.array(values[:50]), pa.array(values[:50], mask=values[:50] % 2 == 0)])


@pytest.mark.parametrize(
    "other", ["A rather long name", "a rather Long name", "a rather long namE", "a"]
)
def test_texts_with_one_hash_stay_apart(other, monkeypatch):
    monkeypatch.setattr(numbering, "fingerprint_texts", lambda _, words: words.fill(7))
    assert_numbered([pa.array(["a rather long name", other, "a rather long name"])])
