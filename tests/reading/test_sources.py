import gzip
import random
from collections import Counter

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import basketry as bk

LINES = {"transaction": "order", "item": "product"}
POSITIONS = {"transaction": 0, "item": 1}
HEAD, ROWS = "order,product\n", "1,tea\n1,jam\n2,tea\n3,jam\n3,tea\n"
MONDAY, TUESDAY = HEAD + ROWS, HEAD + "4,tea\n4,bun\n"
ON_MONDAY = {"1": {"tea", "jam"}, "2": {"tea"}, "3": {"tea", "jam"}}
BOTH = ON_MONDAY | {"4": {"tea", "bun"}}


@pytest.fixture(params=[bk.read, bk.scan])
def reader(request):
    return request.param


@pytest.fixture
def folder(tmp_path):
    """Write text, bytes, a frame as a workbook or a table as Parquet, and give their folder."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, pd.DataFrame):
                content.to_excel(path, index=False)
            elif isinstance(content, pa.Table):
                pq.write_table(content, path)
            else:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path

    return write


def by_id(data):
    data = bk.read(data)
    return dict(zip(data.ids, map(set, data.to_arrow().to_pylist()), strict=True))


def part(orders, products, kind="int64"):
    return pa.table({"order": pa.array(orders, kind), "product": pa.array(products, kind)})


FORMS = {
    "folder": lambda path: path,
    "pattern": lambda path: f"{path}/*.csv",
    "paths": lambda path: sorted(path.glob("*.csv")),
    "strings": lambda path: sorted(map(str, path.glob("*.csv"))),
    "generator": lambda path: path.glob("*.csv"),
    "set": lambda path: set(path.glob("*.csv")),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_way_to_name_several_files(folder, form):
    path = folder({"a.csv": MONDAY, "b.csv": TUESDAY, "_SUCCESS": "", ".a.crc": "x"})
    assert by_id(bk.read(form(path), **LINES)) == by_id(bk.scan(form(path), **LINES)) == BOTH
    assert by_id(bk.read_documents(form(path), column="product", transaction="order")) == BOTH


def test_strings_stay_data_beside_files_of_their_names(folder, monkeypatch):
    monkeypatch.chdir(folder({"milk": "a,b\n", "tea/x.csv": "c,d\n"}))
    assert bk.read(["milk", "tea"], split=",").item_counts() == {"milk": 1, "tea": 1}
    assert bk.read_documents(["milk", "milk"]).item_counts() == {"milk": 2}
    with pytest.raises(bk.InputError, match="A string is not a basket"):
        bk.read(["jam", "jam"])
    with pytest.raises(bk.InputError, match=r"Cannot read nosuch\.csv"):
        bk.scan(["nosuch.csv"])


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ([MONDAY, "", HEAD, HEAD + "4,tea\n", HEAD + "4,bun\n"], LINES),
        ([HEAD, MONDAY, "", HEAD + "4,tea\n", HEAD + "4,bun\n"], POSITIONS),
        (["", ROWS, "4,tea\n", "4,bun\n"], POSITIONS),
        ([MONDAY, TUESDAY, f"order,product,{'remark' * 20}\n"], LINES),
        ([MONDAY, "product;order\ntea;4\n", "Order\tProduct\n4\tbun\n"], LINES),
        ([MONDAY, "product,order\ntea,4\nbun,4\n"], POSITIONS),
        ([MONDAY, "product,order\ntea,4\nbun,4\n"], {"layout": "lines"}),
    ],
)
def test_parts_in_text(folder, reader, files, options):
    path = folder({f"part-{at}.csv": text for at, text in enumerate(files)})
    assert by_id(reader(path, **options)) == BOTH


def test_parts_in_parquet(folder, reader):
    largest = part([], []).replace_schema_metadata({"remark": "x" * 9000})
    parts = [largest, part([1, 1, 2], [5, 600, 5]), part([2], [7], "int8"), b""]
    path = folder({f"part-{at}.parquet": table for at, table in enumerate(parts)})
    assert by_id(reader(path, **LINES)) == {1: {5, 600}, 2: {5, 7}}


def test_text_beside_parquet(folder, reader):
    typed = pa.table({"product": ["tea", "bun", "tea"], "order": [4.0, 4.0, 2.0]})
    assert by_id(reader(folder({"a.csv": MONDAY, "b.parquet": typed}), **LINES)) == BOTH


def test_a_cross_means_no_in_a_file_without_ticks(folder, reader):
    path = folder({"a.csv": "a,b,c\n✓,x,x\nx,✓,x\n✓,✓,x\n", "b.csv": "c,b,a\nx,x,x\n"})
    assert reader(path).item_counts() == {"a": 2, "b": 2}


@pytest.mark.parametrize("below", ["", "*/*.csv", None])
def test_partitions_are_columns(folder, reader, below):
    stores = ["a%2Fb", "north", "__HIVE_DEFAULT_PARTITION__"]
    path = folder({f"store={store}/data.csv": TUESDAY for store in stores})
    source = sorted(path.glob("*/*")) if below is None else path / below
    keyed = reader(source, transaction=["store", "order"], item="product")
    assert by_id(keyed) == {("a/b", "4"): {"tea", "bun"}, ("north", "4"): {"tea", "bun"}}
    table = reader(source, layout="table", skip_columns="order")
    assert table.item_counts() == {
        "product=tea": 3,
        "product=bun": 3,
        "store=a/b": 2,
        "store=north": 2,
    }


@pytest.mark.parametrize(
    ("first", "second", "options"),
    [
        ("a,b\na\n", "a,b,c\n", {}),
        ("1,a,b\n2,a\n", "30000000000,a,b,c\n", {"layout": "basket", "transaction": 0}),
        ("100000,a,b\n200000,a\n", "3,a,b,c\n", {"layout": "basket", "transaction": 0}),
        ("a,b,c\n1,1,0\n1,0,0\n", "c,b,a\n1,1,1\n", {}),
    ],
)
def test_partitions_are_no_stray_items(folder, reader, first, second, options):
    path = folder({"shop=1/x.csv": first, "shop=0/x.csv": second})
    assert reader(path, **options).item_counts() == {"a": 3, "b": 2, "c": 1}


def test_naming_a_partition_does_not_make_a_basket_the_header(folder, reader):
    path = folder({"shop=a/x.csv": "tea,jam\ntea\n", "shop=b/x.csv": "bun,jam\ntea\n"})
    data = reader(path, layout="basket", transaction="shop")
    assert by_id(data) == {"a": {"tea", "jam"}, "b": {"bun", "jam", "tea"}}


@pytest.mark.parametrize("below", ["", "*/*.parquet", "day=1/part-0.parquet"])
def test_a_delta_table_is_refused(folder, reader, below):
    path = folder({"_delta_log/0.json": "{}", "day=1/part-0.parquet": part([1], [2])})
    with pytest.raises(bk.InputError, match="is a Delta table"):
        reader(path / below, **LINES)


FRAME = pd.DataFrame({"order": [1, 1, 2], "product": ["tea", "jam", "tea"]})
REFUND = "order,product,quantity\n4,tea,-1\n"


@pytest.mark.parametrize(
    "copies",
    [
        {"a (1).csv": MONDAY, "a.csv": MONDAY},
        {"a.csv": MONDAY, "a.csv.gz": gzip.compress(MONDAY.encode())},
        {"a.xlsx": FRAME, "b.xlsx": FRAME},
        {"refunds (1).csv": REFUND, "refunds.csv": REFUND},
    ],
    ids=lambda copies: " ".join(copies),
)
@pytest.mark.parametrize("keys", [["order"], ["file", "order"]], ids=str)
def test_a_copy_is_refused_by_name(folder, reader, copies, keys):
    path = folder(copies | {"other.csv": TUESDAY})
    with pytest.raises(bk.InputError, match="counted twice") as refusal:
        reader(path, transaction=keys, item="product")
    assert all(name in str(refusal.value) for name in copies)


def test_a_copy_of_documents_is_refused(folder):
    with pytest.raises(bk.InputError, match="counted twice"):
        bk.read_documents(folder({"a.csv": MONDAY, "b.csv": MONDAY}), column="product")


def test_equal_parts_are_no_copies(folder, reader):
    path = folder({"part-0.csv": "tea,jam\ntea\n", "part-1.csv": "tea,jam\ntea\n"})
    assert reader(path).item_counts() == {"tea": 4, "jam": 2}


def day(seed, orders=range(1, 21), goods="abcdefgh"):
    chance = random.Random(seed)
    lines = (f"{order},{item}\n" for order in orders for item in chance.sample(goods, 3))
    return HEAD + "".join(lines)


@pytest.mark.parametrize(("name", "column"), [("{}.csv", "file"), ("day={}/part-0.csv", "day")])
def test_files_that_each_number_from_one_are_refused(folder, reader, name, column):
    path = folder({name.format(n): day(n, range(1, 10 * n)) for n in (1, 2, 3)})
    with pytest.raises(bk.InputError, match="as if each file numbered its own") as refusal:
        reader(path, **LINES)
    assert refusal.value.suggestion == {"transaction": [column, "order"]}
    apart = by_id(reader(path, **LINES | refusal.value.suggestion))
    assert Counter(map(len, apart.values())) == {3: 9 + 19 + 29}
    merged = reader(path, **LINES, layout="lines")
    assert len(merged) == 29 and "Merged the transactions" in merged.notes[-1]


@pytest.mark.parametrize(
    "files",
    [
        {"food.csv": day(0), "drink.csv": day(1, goods="stuvwxyz")},
        {"part-0.csv": day(0), "part-1.csv": day(1)},
        {"a.csv": day(0, range(1, 12)), "b.csv": day(1, range(11, 21))},
        {"a.csv": day(0), "b.csv": day(1, random.Random(0).sample(range(1, 21), 20))},
    ],
    ids=["by kind of item", "by a job", "over midnight", "regular customers"],
)
def test_keys_that_rightly_span_files(folder, reader, files):
    assert len(reader(folder(files), **LINES)) == 20
