"""Files as people keep them. Each is made from known baskets, which must come back."""

import csv
import io
import random
from collections import Counter

import pytest

import basketry as bk

STOCKS = {
    "words": ["apfel", "birne", "käse", "wurst", "mehl", "salz", "reis", "honig", "senf"],
    "phrases": [f"{a} {b}" for a in ("pan", "queso", "té") for b in ("blanco", "de campo", "fino")],
    "codes": [f"SKU-{1000 + 137 * n}" for n in range(25)],
    "chinese": ["牛奶", "面包", "鸡蛋", "啤酒", "尿布", "可乐", "苹果"],
}
LINES = {"transaction": "bon", "item": "ware"}


def baskets_of(stock, size, seed=0, sizes=(1, 5)):
    chance = random.Random(seed)
    return [chance.sample(stock, chance.randint(*sizes)) for _ in range(size)]


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def name(number):
    return "".join("bdfgklmnpr"[int(digit)] + "a" for digit in str(number * 7 + 100)).title()


def each(form):
    """A writer of one line for each basket, from its number and its items."""
    return lambda baskets: "".join(f"{form(n, one)}\n" for n, one in enumerate(baskets, 1))


def padded(basket, filler=""):
    return [*basket, *[filler] * (5 - len(basket))]


def lines_of(baskets):
    return [(n, item) for n, basket in enumerate(baskets, 5001) for item in basket]


def one_hot(yes, no, heading=(), before=lambda n: ()):
    def text(baskets):
        stock = sorted({item for basket in baskets for item in basket})
        rows = (
            [*before(n), *(yes(n, item) if item in basket else no for item in stock)]
            for n, basket in enumerate(baskets)
        )
        return as_csv([[*heading, *stock], *rows])

    return text


def read_as_advised(path, **options):
    try:
        return bk.read(path, **options)
    except bk.InputError as refusal:
        if refusal.suggestion is None:
            raise
        return bk.read(path, **options | refusal.suggestion)


def assert_holds(data, baskets):
    assert list(map(sorted, data.to_arrow().to_pylist())) == list(map(sorted, baskets))


@pytest.fixture(params=[("words", 12), ("phrases", 200), ("codes", 60), ("chinese", 30)], ids=str)
def baskets(request):
    stock, size = request.param
    return baskets_of(STOCKS[stock], size)


SERIES = [f"Artikel {n}" for n in range(1, 6)]
READ = {
    "numbers": each(lambda n, b: f"{n}) {'; '.join(b)}"),
    "bare numbers": each(lambda n, b: f"{n} {','.join(b)}"),
    "labels": each(lambda n, b: f"Kunde {n}: {', '.join(b)}"),
    "arrows": each(lambda n, b: f"T{n} -> {', '.join(b)}"),
    "own names": each(lambda n, b: f"{name(n)}: {', '.join(b)}"),
    "recurring names": each(lambda n, b: f"{name(n % 4)}: {', '.join(b)}"),
    "bullets": each(lambda n, b: f"* {', '.join(b)}"),
    "braces": each(lambda n, b: f"t{n} = {{{', '.join(b)}}}"),
    "remarks": lambda bs: f"# Kasse 2, März\n{as_csv(bs[:4])}#Pause\n{as_csv(bs[4:])}",
    "total": lambda bs: as_csv([*bs, ["Summe", len(bs)]]),
    "count below": lambda bs: f"{as_csv(bs)}Paniers: {len(bs)}\n",
    "sorted by size": lambda bs: as_csv(sorted(bs, key=len), ";"),
    "ticks": one_hot(lambda n, item: "✅", "❌"),
    "signs": one_hot(lambda n, item: "+", "-"),
    "yes and no": one_hot(lambda n, item: "Oui", "Non", ["Nom"], lambda n: [name(n)]),
}
ADVISED = {
    "name first": each(lambda n, b: ",".join([name(n), *b])),
    "id and buyer": each(lambda n, b: ",".join([str(n), name(n % 4), *b])),
    "date first": each(lambda n, b: ",".join([f"{n % 28 + 1:02}.03.2024", *b])),
    "size first": each(lambda n, b: ",".join([str(len(b)), *b])),
    "size last": lambda bs: as_csv([[*SERIES, "n"], *([*padded(b), len(b)] for b in bs)]),
    "id and list": each(lambda n, b: f"{n};{'|'.join(b)}"),
    "list and id": each(lambda n, b: f'"{",".join(b)}",{n}'),
    "headings": lambda bs: as_csv([SERIES, *map(padded, bs)]),
    "pandas": lambda bs: as_csv([["", *range(5)], *([n, *padded(b)] for n, b in enumerate(bs))]),
    "zeros": lambda bs: as_csv(padded(b, "0") for b in bs),
    "filler": lambda bs: as_csv(padded(b, "leer") for b in bs),
    "title": lambda bs: f"Verkäufe März 2024\n{as_csv(bs)}",
    "count above": lambda bs: f"{len(bs)}\n{as_csv(bs)}",
    "dividers": lambda bs: f"{as_csv(bs[:4])}-----\n// lunch\n{as_csv(bs[4:])}",
    "list in a cell": lambda bs: (
        "nr,typ,codes\n" + each(lambda n, b: f"{n},{'ab'[n % 2]},{';'.join(b)};")(bs)
    ),
    "lines": lambda bs: as_csv([["zib", "wug"], *(line[::-1] for line in lines_of(bs))]),
    "bare lines": lambda bs: as_csv(lines_of(bs)),
    "counts": one_hot(
        lambda n, item: 1 + n % 3, 0, ["Beleg", "Tag"], lambda n: [700 + n, "2024-03-01"]
    ),
    "name or no": one_hot(lambda n, item: item, "nein", ["nr"], lambda n: [n]),
    "name or blank": one_hot(lambda n, item: item, ""),
}
UNCURABLE = {
    "id last": each(lambda n, b: ",".join([*b, str(1000 + n)])),
    "unquoted lists": each(lambda n, b: f"{n},{b}"),
}


def framed(top, form, bottom=""):
    return lambda lines: top + "".join(form.format(*line) for line in lines) + bottom


NAMED_LINES = {
    "psql": framed(" bon | ware\n-----+-----\n", " {} | {}\n", "(99 rows)\n\n"),
    "markdown": framed("| bon | ware |\n|:--|--:|\n", "| {} | {} |\n"),
    "aligned": framed("bon     ware\n", "{:<8}{}\n"),
    "nulls": framed("bon,ware\n", "{},{}\n", "NULL,gin\n(null),rum\n5001,(blank)\n5002,NaN\n"),
    "returns": framed("bon,ware,Stk\n", "{},{},2\n", "9,lampe,-1\n"),
    "row names": lambda lines: (
        '"bon" "ware"\n'
        + "".join(f'"{n}" {key} "{item}"\n' for n, (key, item) in enumerate(lines, 1))
    ),
}


@pytest.mark.parametrize("kind", READ)
def test_read_without_options(write, baskets, kind):
    expected = sorted(baskets, key=len) if kind == "sorted by size" else baskets
    assert_holds(bk.read(write(READ[kind](baskets))), expected)


@pytest.mark.parametrize("kind", ADVISED)
def test_read_as_suggested(write, baskets, kind):
    assert_holds(read_as_advised(write(ADVISED[kind](baskets))), baskets)


@pytest.mark.parametrize("kind", UNCURABLE)
def test_refused_with_no_suggestion(write, baskets, kind):
    with pytest.raises(bk.InputError) as refusal:
        bk.read(write(UNCURABLE[kind](baskets)))
    assert refusal.value.suggestion is None


@pytest.mark.parametrize("kind", NAMED_LINES)
def test_order_lines(write, baskets, kind):
    assert_holds(read_as_advised(write(NAMED_LINES[kind](lines_of(baskets))), **LINES), baskets)


@pytest.mark.parametrize("kind", ["labels", "total", "name first", "lines", "counts"])
def test_a_file_of_several_blocks(write, monkeypatch, kind):
    monkeypatch.setattr("basketry.reading.text.files.BLOCK_SIZE", 4096)
    baskets = baskets_of(STOCKS["words"], 2000)
    assert_holds(read_as_advised(write((READ | ADVISED)[kind](baskets))), baskets)


def test_an_unusual_first_basket_is_no_header(write, baskets):
    baskets = [["sekt", "kaviar", "lachs", "dill", "toast", "eis"], *baskets]
    assert_holds(read_as_advised(write(as_csv(baskets))), baskets)


def test_a_lone_first_item_is_no_header(write):
    baskets = [["salz"], *baskets_of(STOCKS["words"], 40, sizes=(2, 4))]
    assert_holds(read_as_advised(write(as_csv(baskets, " "), "data.txt")), baskets)


def test_lone_items_under_a_full_basket_are_no_ids(write):
    with pytest.raises(bk.InputError, match="layout"):
        bk.read(write("tea,jam,ham\nfigs\nrice\nsoap\n"))


def test_sizes_before_numbers(write):
    baskets = baskets_of(list(map(str, range(1, 40))), 60)
    assert_holds(read_as_advised(write(ADVISED["size first"](baskets))), baskets)


def test_hashtags_are_items(write):
    baskets = baskets_of([f"#{word}" for word in STOCKS["words"]], 20)
    assert_holds(bk.read(write(as_csv(baskets))), baskets)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_byte_order_mark(write, baskets, encoding):
    text = "\ufeff" + as_csv(baskets, "\t").replace("\n", "\r\n")
    assert_holds(bk.read(write(text.encode(encoding), "data.txt")), baskets)


@pytest.mark.parametrize("spelling", ["71.0", "\uff17\uff11"])
def test_one_key_in_two_spellings(write, spelling):
    path = write(f"bon,ware\n71,tea\n{spelling},jam\n72,tea\n")
    assert_holds(bk.read(path, **LINES), [["tea", "jam"], ["tea"]])


def test_rounded_keys_are_refused(write):
    with pytest.raises(bk.InputError, match="rounded"):
        bk.read(write("bon,ware\n7.3E+14,tea\n7.3E+14,jam\n"), **LINES)


def test_keys_given_once_are_refused(write, baskets):
    rows = [("" if at else n, item) for n, b in enumerate(baskets) for at, item in enumerate(b)]
    path = write(as_csv([["bon", "ware"], *rows]))
    with pytest.raises(bk.InputError, match="Fill it down"):
        bk.read(path, **LINES)
    assert_holds(bk.read(path, **LINES, missing=[""]), [basket[:1] for basket in baskets])


@pytest.mark.parametrize("is_nonsense", [False, True])
@pytest.mark.parametrize("size", [12, 150])
def test_a_web_shop_export(write, is_nonsense, size):
    baskets = baskets_of(STOCKS["phrases"], size)
    header = ["Name", "Email", "Paid at", "Created at", "Lineitem quantity", "Lineitem name"]
    rows = [list(map(name, range(6))) if is_nonsense else header]
    for n, basket in enumerate(baskets):
        time = f"2024-03-{1 + n % 28:02} 10:{n % 60:02}:07"
        rows += [
            [f"#{1001 + n}", f"{name(n % 7)}@x.test", "" if at else time, time, 1 + at // 3, item]
            for at, item in enumerate(basket)
        ]
    assert_holds(read_as_advised(write(as_csv(rows))), baskets)


ODD_NAMES = [
    *("7up", "Cola (0.5l)", "rolls/buns", "Milk, whole", "#2 pencil", "Total", "Rioja 2019"),
    *("A4 paper [500]", '12" pizza', "salt + pepper", "tea: green", "50% off", "tea", "salt"),
]
CLEAN = {
    **STOCKS,
    "odd": ODD_NAMES,
    "years": list(map(str, range(1990, 2020))),
    "diagnoses": [f"{a}{n}.{m}" for a in "EIJ" for n in (10, 11, 45) for m in (0, 9)],
}


@pytest.mark.parametrize("stock", CLEAN)
@pytest.mark.parametrize("is_sorted", [False, True])
def test_clean_baskets_raise_no_doubt(write, stock, is_sorted):
    for seed, size in enumerate([15, 40, 300]):
        baskets = baskets_of(CLEAN[stock], size, seed, sizes=(1 + seed % 2, 6))
        baskets = sorted(map(sorted, baskets)) if is_sorted else baskets
        assert_holds(bk.read(write(as_csv(baskets))), baskets)


@pytest.mark.parametrize(
    ("heading", "values"),
    [("Profit", [3.5, -2.25, 8]), ("Discount", [0, -1, -5]), ("floor", [-1, 1, 1, 1, 2, 3])],
)
def test_negative_numbers_that_are_no_returns(write, heading, values):
    baskets, chance = baskets_of(STOCKS["words"], 80), random.Random(1)
    rows = [(*line, chance.choice(values)) for line in lines_of(baskets)]
    path = write(as_csv([["bon", "ware", heading], *rows]))
    assert_holds(bk.read(path, **LINES), baskets)
    assert_holds(read_as_advised(path), baskets)


def test_returns_under_a_nonsense_heading(write):
    baskets = baskets_of(STOCKS["words"], 80)
    rows = [(*line, 1 + at % 4 // 3) for at, line in enumerate(lines_of(baskets))]
    data = bk.read(write(as_csv([["bon", "ware", "wug"], *rows, (9, "lampe", -1)])), **LINES)
    assert data.item_counts() == Counter(item for basket in baskets for item in basket)


def test_a_remark_over_a_lone_number_does_not_make_a_file_spmf(write):
    assert bk.read(write("# x\n46\n36,42\n46,36\n")).item_counts() == {"36": 2, "46": 2, "42": 1}


def test_labels_stay_when_the_layout_and_separator_are_spelt_out(write):
    path = write("1. tea,jam\n2. jam\n3. tea,jam,egg\n")
    assert "1. tea" not in bk.read(path).item_counts()
    assert "1. tea" in bk.read(path, layout="basket", separator=",").item_counts()


def test_each_basket_file_may_have_its_own_separator(tmp_path):
    rows = "tea,jam\negg\njam,egg,tea\n"
    (tmp_path / "a.csv").write_text(rows * 5)
    (tmp_path / "b.csv").write_text(rows.replace(",", ";") * 3)
    assert bk.read(tmp_path).item_counts() == {"egg": 16, "jam": 16, "tea": 16}


@pytest.mark.parametrize("third", [["19", "42", "7"], ["red", "blue", "green"]])
def test_a_row_that_groups_the_headings_is_a_title(write, third):
    rows = "".join(f"{'mf'[at % 2]},{'abcd'[at % 4]},{third[at % 3]}\n" for at in range(30))
    clean = bk.read(write(f"sex,class,other\n{rows}"), layout="table").item_counts()
    found = bk.read(write(f"Details,,Values\nsex,class,other\n{rows}"), layout="table")
    assert found.item_counts() == clean
