import pytest

import basketry as bk


def refusal_of(source, **options):
    with pytest.raises(bk.InputError) as refusal:
        bk.read(source, **options)
    return refusal.value


def follow_advice(path):
    return bk.read(path, **refusal_of(path).suggestion)


@pytest.mark.parametrize("name", ["Quantity", "qty", "Order Quantity", "item_qty", "Menge"])
def test_returns_are_not_purchases(write, name):
    path = write(f"order,{name},product\n1,2,tea\n1,1,jam\n2,-1,tea\n3,4,tea\n")
    data = follow_advice(path)
    assert (len(data), data.item_counts()) == (2, {"tea": 2, "jam": 1})


@pytest.mark.parametrize(("name", "cell"), [("units_in_stock", "0"), ("quantity", "a dozen")])
def test_other_columns_are_not_taken_for_the_quantity(write, name, cell):
    path = write(f"order,product,{name}\n1,tea,{cell}\n1,jam,{cell}\n2,tea,{cell}\n")
    assert follow_advice(path).item_counts() == {"tea": 2, "jam": 1}


@pytest.mark.parametrize(("ages", "items"), [(40, 4), (10, 10)])
def test_many_numbers_are_put_in_ranges(write, ages, items):
    rows = "".join(f"{20 + n % ages},{'fm'[n % 2]},north,red\n" for n in range(80))
    counts = follow_advice(write(f"age,sex,region,colour\n{rows}")).item_counts()
    assert [count for item, count in counts.items() if "age" in item] == [80 // items] * items


def test_the_message_spells_the_suggestion(write):
    refusal = refusal_of(write("order,product\n1,tea\n1,jam\n2,tea\n"))
    assert refusal.suggestion == {"transaction": "order", "item": "product"}
    assert "read it with: transaction='order', item='product'" in str(refusal)


def test_a_suggestion_adds_to_the_options_given(write):
    path = write("bon^ware\n1^tea\n1^jam\n2^tea\n")
    options = {"transaction": "bon", "item": "ware"}
    suggestion = refusal_of(path, **options).suggestion
    assert suggestion == {"separator": "^"}
    assert bk.read(path, **options | suggestion).item_counts() == {"tea": 2, "jam": 1}


@pytest.mark.parametrize(
    "options", [{"layout": "pivot"}, {"transaction": "order", "item": "prodct"}, {"header": 1}]
)
def test_there_is_no_suggestion_where_none_was_tried(write, options):
    assert refusal_of(write("order,product\n1,tea\n1,jam\n"), **options).suggestion is None


def test_a_missing_file_has_no_suggestion(tmp_path):
    assert refusal_of(tmp_path / "absent.csv").suggestion is None


def test_no_column_of_dense_numbers_is_skipped(write):
    rows = (f"{1 + n % 3} {4 + n % 2} {6 + n % 5} {11 + n % 7}\n" for n in range(60))
    assert refusal_of(write("".join(rows), "dense.txt")).suggestion == {"layout": "basket"}
