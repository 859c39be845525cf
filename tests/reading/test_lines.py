import pytest

import basketry as bk
from basketry.reading.encoding.numbers import readings_of
from tests.reading.naive import baskets, sets

HEADER = "Order,Product,Units\n"
BODY = "1,a,2\n2,a,1\n1,b,1\n3,c,5\n3,a,1\n2,a,3\n"
NAMED = {"transaction": "order", "item": "product"}
EXPORTS = [
    HEADER + BODY,
    "Sales report\n\n" + HEADER + BODY,
    "From:,January\nSales report,,\n" + HEADER + BODY,
    HEADER + BODY + "Total,6,13\n",
    HEADER + BODY + "\n,Grand total:,13\nPrinted on Monday\n",
    HEADER + BODY[:18] + HEADER + BODY[18:],
    HEADER + BODY[:18] + "\ufeff" + HEADER + BODY[18:],
    HEADER + ",,pieces\n" + BODY,
    (HEADER + BODY).replace(",", " ; "),
    (HEADER + BODY).replace("\n", ",\r\n"),
    (HEADER + BODY).replace("\n1,b", "\n 1 ,b"),
]


@pytest.mark.parametrize("text", EXPORTS)
def test_an_export_gives_the_clean_result(write, text):
    data = bk.read(write(text), **NAMED, quantity="units")
    assert (baskets(data), data.ids) == (sets("ab a ca"), ["1", "2", "3"])
    assert data.amounts["quantity"].tolist() == [2, 1, 4, 5, 1]


@pytest.mark.parametrize("text", EXPORTS)
def test_without_options_it_gets_the_likely_call(write, text):
    with pytest.raises(bk.InputError, match="transaction='Order', item='Product'"):
        bk.read(write(text))


def test_an_order_may_span_chunks(write, tiny_blocks):
    text = HEADER + (BODY + HEADER) * 30 + "Total,6,390\n"
    data = bk.read(write(text), **NAMED, quantity="units")
    assert baskets(data) == sets("ab a ca")
    assert data.amounts["quantity"].tolist() == [60, 30, 120, 150, 30]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("1,b\n2,a\n1,a\n", {"layout": "lines"}),
        ("A1,b\nA2,a\nA1,a\n", {"layout": "lines"}),
        ("b,1\na,2\na,1\n", {"layout": "lines"}),
        ("what,invoice\nb,x\na,y\na,x\n", {"layout": "lines"}),
        ("k,what\nx,b\ny,a\nx,a\n", {"transaction": "k"}),
        ("9,b,1\n9,a,2\n9,a,1\n", {"transaction": 2, "item": 1}),
        ("9,b,1\n9,a,2\n9,a,1\n", {"transaction": "2", "item": "1", "header": False}),
        ("k,v\n1,a|b\n2,a\n1,b\n", {"transaction": "k", "item": "v", "split": "|"}),
    ],
)
def test_ways_to_give_the_columns(write, text, options):
    assert baskets(bk.read(write(text), **options)) == sets("ab a")


def test_several_key_columns(write):
    path = write("who,day,what\n1,12,a\n11,2,b\n1,13,c\n1,12,d\n,12,e\n")
    data = bk.read(path, transaction=["who", "day"], item="what")
    assert (baskets(data), data.ids) == (sets("ad b c"), [("1", "12"), ("11", "2"), ("1", "13")])


def test_faulty_lines_are_dropped_and_counted(write):
    text = "order,product,q,p\n1,a,1,2\n,b,1,2\nNULL,b,1,2\n2,,1,2\n3,d,,2\n1,e,1,\n"
    data = bk.read(write(text), **NAMED, quantity="q", price="p")
    assert baskets(data) == sets("a")
    assert set(data.notes) >= {
        "Dropped 2 lines with no 'order'.",
        "Dropped 1 line with no item.",
        "Dropped 1 line whose quantity is 0 or missing.",
        "Dropped 1 line with no price.",
    }


@pytest.mark.parametrize(
    ("prices", "options", "expected"),
    [
        (["2,55", "1.234,5", "1.200"], {}, [2.55, 1234.5, 1200]),
        (["$1,234.50", "1,200", ".5"], {}, [1234.5, 1200, 0.5]),
        (["1 234,50 €", "0,125", "EUR 3"], {}, [1234.5, 0.125, 3]),
        (["1'234.50", "1.5E+2", "\uff13"], {}, [1234.5, 150, 3]),
        (["1,200"], {"decimal": ","}, [1.2]),
        (["(2)", "3-", "n/a", "4"], {}, [4]),
    ],
)
def test_prices_as_people_write_them(write, prices, options, expected):
    lines = "".join(f"{number};a;{price}\n" for number, price in enumerate(prices))
    data = bk.read(write("order;product;p\n" + lines), **NAMED, price="p", **options)
    assert data.amounts["revenue"].tolist() == expected


@pytest.mark.parametrize(
    "text", ["", "-", ".", "e5", "1,2,3", "1.2.3", "12abc", "inf", "1-2", "²a"]
)
def test_what_is_not_a_number(text):
    assert not readings_of(text)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("order;product;p\n1;a;1.200\n", {"price": "p"}, "decimal"),
        ("order,product,p\n1,a,free\n", {"price": "p"}, "'free', which is not a number"),
        ("order,product\n1,a\n2,b, c\n", {}, "more cells than its header: '2', 'b', 'c'"),
        ("order,prodcut\n1,a\n", {}, "Did you mean 'prodcut'"),
        ("order,product,product\n1,a,b\n", {}, "2 columns are named"),
        ('order,product\n1,"a,b"\n2,"a,c"\n', {}, "split"),
        ("order,product\n1,a\n", {"transaction": None}, "transaction"),
        ("order,product\n", {}, "no transactions"),
        ("order,product,w\n1,a,2\n1,b,3\n", {"weight": "w"}, "differ in weight"),
        ("order,product,w\n1,a,0.5\n", {"weight": "w"}, "whole number"),
        ("order,product,w\n1,a,\n", {"weight": "w"}, "missing"),
    ],
)
def test_refusals(write, text, options, words):
    with pytest.raises(bk.InputError, match=words):
        bk.read(write(text), **NAMED | options)


@pytest.mark.parametrize("step", [1, -1])
def test_a_decimal_mark_holds_for_the_whole_column(write, tiny_blocks, step):
    lines = ['1,a,"2,55"\n', *["2,a,3\n"] * 50, '3,a,"1,200"\n'][::step]
    path = write("order,product,p\n" + "".join(lines))
    with pytest.raises(bk.InputError, match=r"could be 1200 or 1\.2"):
        bk.read(path, **NAMED, price="p")
    assert bk.read(path, **NAMED, price="p", decimal=",").amounts["revenue"][::step][-1] == 1.2


def test_a_spreadsheet_error_is_no_key(write):
    assert baskets(bk.read(write("order,product\n1,a\n#REF!,b\n#REF!,c\n"), **NAMED)) == sets("a")


def test_a_null_among_list_literals(write):
    path = write("order,product\n1,None\n2,\"['a', 'b']\"\n")
    assert baskets(bk.read(path, **NAMED)) == sets("- ab")


def test_a_weight_is_one_number_for_an_order(write):
    data = bk.read(write("order,product,w\n1,a,2\n2,a,5\n1,b,2\n3,c,0\n"), **NAMED, weight="w")
    assert (baskets(data), data.total, data.item_counts()) == (sets("ab a"), 7, {"a": 7, "b": 2})


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("['a', \"b's\", 'c, d']", {"a", "b's", "c, d"}),
        ("['a' 'b']", {"a", "b"}),
        ("[np.str_('a'), nan]", {"a"}),
        ('["caf\\u00e9", "\\ud83c\\udf75"]', {"café", "🍵"}),
        ("frozenset({'a', 'b'})", {"a", "b"}),
        ("('a',)", {"a"}),
        ("{a,whole milk}", {"a", "whole milk"}),
        ("[1 20]", {"1", "20"}),
        ("[]", set()),
    ],
)
def test_list_literals(cell, expected):
    assert baskets(bk.read({"items": [cell]}, item="items")) == [expected]
