import io
import random
import sys
from collections import defaultdict
from datetime import datetime

import pandas as pd
import pytest

import basketry as bk
from basketry.reading import scanner
from basketry.reading.text import files

LINES = {"transaction": "order", "item": "product"}
VISITS = {"item": "product", "customer": "member", "time": "placed"}


@pytest.fixture(autouse=True)
def tiny_room(monkeypatch):
    monkeypatch.setattr(files, "BLOCK_SIZE", 400)
    monkeypatch.setattr(scanner, "room_in", lambda memory: 128)


@pytest.fixture(params=[bk.read, bk.scan])
def reader(request):
    return request.param


def sold(data):
    """The amounts of each pair of a transaction and an item."""
    data, found = bk.read(data), {}
    for key, items in zip(data.ids, data.to_arrow().to_pylist(), strict=True):
        assert items
        for item in items:
            at = len(found)
            amounts = {name: round(each[at], 6) for name, each in data.amounts.items()}
            found[key, item] = amounts
    return found


def shop(seed, sign):
    """Order lines of which a quarter are returns, shown by a minus in the columns of `sign`."""
    chance, rows = random.Random(seed), []
    for order in range(25):
        member, day = chance.choice(["ann", "bob", "cy", None]), chance.randint(1, 28)
        for _ in range(chance.randint(1, 5)):
            units, price = chance.randint(1, 4), chance.choice([1.5, 2.0, 4.0])
            row = {
                "order": f"o{order}",
                "product": chance.choice(["tea", "Tea", "jam", "bun"]),
                "member": member,
                "placed": f"2024-03-{day:02} 10:{order:02}",
                "quantity": units,
                "price": price,
                "amount": units * price,
            }
            is_return = chance.random() < 0.25
            rows.append(row | {name: -row[name] for name in sign if is_return})
    return rows


def naive(rows, options):
    """What is left of each sale."""
    measure = "quantity" if "quantity" in rows[0] else "amount"
    sales, returns = defaultdict(lambda: defaultdict(float)), []
    moments, members = {}, {}
    for place, row in enumerate(rows):
        item = row["product"].lower() if "fold_case" in options else row["product"]
        moment = row["placed"] if "time" in options else place
        units = abs(row[measure])
        if min(row.get("quantity", 0), row["amount"]) < 0:
            returns.append({"key": (row["order"], item), "units": units, "at": (moment, place)})
            returns[-1]["member"] = row["member"] if "customer" in options else None
            continue
        moments.setdefault(row["order"], moment)
        members[row["order"]] = row["member"]
        sale = sales[row["order"], item]
        sale["units"] += units
        if "quantity" in options:
            sale["quantity"] += units
        if options.keys() & {"price", "amount"}:
            sale["revenue"] += row["amount"]
    left = {key: sale.pop("units") for key, sale in sales.items()}
    whole = dict(left)

    def take(back, key):
        taken = min(left.get(key, 0), back["units"])
        if taken:
            left[key] -= taken
            back["units"] -= taken

    if "returns" not in options:
        for back in returns:
            take(back, back["key"])
        for back in sorted(returns, key=lambda back: back["at"]):
            for order in sorted(moments, key=moments.get, reverse=True):
                is_own = back["member"] and members[order] == back["member"]
                if is_own and moments[order] <= back["at"][0]:
                    take(back, (order, back["key"][1]))
    return {
        key: {name: round(value * left[key] / whole[key], 6) for name, value in sale.items()}
        for key, sale in sales.items()
        if left[key]
    }


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "others",
    [
        {},
        {"customer": "member"},
        {"customer": "member", "time": "placed"},
        {"customer": "member", "fold_case": True},
        {"fold_case": True},
        {"returns": "drop"},
    ],
    ids=lambda options: "+".join(options),
)
@pytest.mark.parametrize(
    ("named", "sign", "absent"),
    [
        (["quantity"], ["quantity", "amount"], None),
        (["quantity", "price"], ["quantity"], None),
        (["quantity", "amount"], ["amount"], None),
        (["quantity"], ["amount"], None),
        (["amount"], ["amount"], "quantity"),
        (["amount"], ["quantity", "amount"], None),
        ([], ["quantity"], None),
        ([], ["amount"], "quantity"),
    ],
    ids=str,
)
def test_returns_equal_a_naive_count(tmp_path, seed, named, sign, absent, others):
    rows = [{k: v for k, v in row.items() if k != absent} for row in shop(seed, sign)]
    options = LINES | {name: name for name in named} | others
    expected, frame = naive(rows, options), pd.DataFrame(rows)
    assert sold(bk.read(frame, **options)) == expected
    cuts = [[], [30], [20, 21]][seed]
    for start, stop in zip([0, *cuts], [*cuts, None], strict=True):
        if start == 30:
            frame[start:stop].to_parquet(tmp_path / "later.parquet", index=False)
        else:
            frame[start:stop].to_csv(tmp_path / f"from{start:02}.csv", index=False)
    assert sold(bk.read(tmp_path, **options)) == expected
    assert sold(bk.scan(tmp_path, **options)) == expected


TILL = """order,product,member,quantity,price
1,tea,ann,5,2
1,jam,ann,1,3
2,tea,bob,1,2
2,bun,bob,2,1
2,bun,bob,-2,1
3,tea,ann,-2,2
4,jam,bob,-1,3
"""


def test_notes_give_the_figures(write, reader):
    options = LINES | {"quantity": "quantity", "price": "price"}
    assert reader(write(TILL), **options).notes[-2:] == (
        "1 return (2 units, worth 2.00) cancelled what had been sold.",
        "Dropped 2 returns (3 units, worth 7.00) with no sale in the same transaction. "
        "With customer and time, they would cancel earlier purchases.",
    )
    cancelled, dropped = reader(write(TILL), **options, customer="member").notes[-2:]
    assert cancelled == "2 returns (4 units, worth 6.00) cancelled what had been sold."
    assert dropped.startswith("Dropped 1 return (1 unit, worth 3.00) with no sale by that customer")
    (dropped,) = reader(write(TILL), **options, returns="drop").notes[-1:]
    assert dropped.startswith("Dropped 3 returns (5 units, worth 9.00).")


def test_standard_input_cancels_by_unnamed_units(monkeypatch, reader):
    text = TILL + "1,tea,ann,-1,2\n5,tea,cy,0,2\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    data = reader("-", **LINES)
    assert sold(data) == {("1", "tea"): {}, ("1", "jam"): {}, ("2", "tea"): {}, ("5", "tea"): {}}
    assert "Took the negative numbers in 'quantity' for returns." in data.notes


def test_a_smaller_file_alone_tells_returns(write, tmp_path, reader):
    write("order,product\n" + "".join(f"{n},tea\n{n},jam\n" for n in range(10, 30)), "a.csv")
    write(TILL + "1,tea,ann,-1,2\n", "b.csv")
    assert reader(tmp_path, **LINES).item_counts() == {"tea": 22, "jam": 21}


def test_a_visit_is_a_transaction(write, reader):
    path = write(
        "member,placed,product,quantity\nann,2024-01-05,tea,2\nbob,2024-01-05,tea,1\n"
        "ann,2024-01-05 00:00,jam,1\nann,2024-01-09,jam,-1\nann,2024-01-09,bun,1\n,2024-01-09,x,1\n"
    )
    data = reader(path, **VISITS)
    first, second = datetime(2024, 1, 5), datetime(2024, 1, 9)
    assert sold(data).keys() == {
        (("ann", first), "tea"),
        (("bob", first), "tea"),
        (("ann", second), "bun"),
    }
    assert "Dropped 1 line with no 'member' or no 'placed'." in data.notes


def attributes(data):
    data = bk.read(data)
    columns = (data.row_columns[name].to_pylist() for name in ("customer", "time"))
    return dict(zip(data.ids, zip(*columns, strict=True), strict=True))


def test_a_transaction_takes_its_earliest_time_and_needs_no_customer(write, reader):
    path = write(
        "order,member,placed,product\n1,ann,2024-01-05 10:05,tea\n2,,2024-01-06,tea\n"
        "1,,2024-01-05 09:59,jam\n3,bob,,tea\n2,NULL,2024-01-07,jam\n"
    )
    assert attributes(reader(path, transaction="order", **VISITS)) == {
        "1": ("ann", datetime(2024, 1, 5, 9, 59)),
        "2": (None, datetime(2024, 1, 6)),
        "3": ("bob", None),
    }


def test_one_clear_date_settles_all(write, tmp_path, reader):
    head, options = "order,member,placed,product\n", LINES | VISITS
    unclear = head + "".join(f"{n // 2},ann,1/2/2024,{'ab'[n % 2]}\n" for n in range(40))
    path = write(unclear, "a.csv")
    with pytest.raises(bk.InputError, match="time_format"):
        reader(path, **options)
    assert attributes(reader(path, **options, time_format="%m/%d/%Y"))["0"][1].month == 1
    write(head + "99,bob,13/2/2024,a\n", "b.csv")
    typed = {"order": [98], "member": ["cy"], "placed": [datetime(2024, 3, 4)], "product": ["a"]}
    pd.DataFrame(typed).to_parquet(tmp_path / "c.parquet")
    times = attributes(reader(tmp_path, **options))
    assert (times["0"], times["98"]) == (
        ("ann", datetime(2024, 2, 1)),
        ("cy", datetime(2024, 3, 4)),
    )
    later = write(unclear + "99,bob,2/13/2024,a\n", "a.csv")
    assert attributes(reader(later, **options))["0"][1] == datetime(2024, 1, 2)
