import bz2
import gzip
import io
import lzma
import zipfile

import pyarrow as pa
import pytest

import basketry as bk
from tests.reading.naive import baskets, sets

CLEAN = "tea,whole milk\ntea\ncafé,tea,whole milk\n"
EXPECTED = [{"tea", "whole milk"}, {"tea"}, {"café", "tea", "whole milk"}]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.strip(),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n \n,,\n"),
        CLEAN.replace("\n", "\t\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("é", "e\u0301"),
        CLEAN.replace("tea", '"tea"'),
        "# Exported today\n" + CLEAN,
        "sep=:\n" + CLEAN.replace(",", ":"),
        f"```csv\n{CLEAN}```\n",
        "tea,whole milk,\ntea,,\ncafé,tea,whole milk\n",
        "['tea', 'whole milk']\n['tea']\n['café', 'tea', 'whole milk']\n",
    ],
)
def test_a_file_as_people_save_it(write, text):
    data = bk.read(write(text))
    assert (baskets(data), data.ids) == (EXPECTED, [0, 1, 2])


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("data.csv", content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("ending", "compress"),
    [
        ("GZ", gzip.compress),
        ("bz2", bz2.compress),
        ("xz", lzma.compress),
        ("zip", zipped),
        ("zst", lambda content: pa.compress(content, "zstd", asbytes=True)),
    ],
)
def test_compressed(write, ending, compress):
    packed = compress(CLEAN.encode())
    assert baskets(bk.read(write(packed, f"data.csv.{ending}"))) == EXPECTED
    with pytest.raises(bk.InputError, match="Cannot read"):
        bk.read(write(packed[:-9], f"cut.csv.{ending}"))


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert baskets(bk.read("-")) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "gbk"])
def test_other_encodings_must_be_named(write, encoding):
    path = write(CLEAN.encode(encoding))
    assert baskets(bk.read(path, encoding=encoding)) == EXPECTED
    with pytest.raises(bk.InputError, match="encoding"):
        bk.read(path)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("caviar\ntea,jam\ntea\n", {}, [{"caviar"}, {"tea", "jam"}, {"tea"}]),
        ("caviar\ntea,jam\nmilk,oats\n", {}, [{"caviar"}, {"tea", "jam"}, {"milk", "oats"}]),
        ("a,b\n" * 7 + "c\n" * 93, {}, sets("ab " * 7 + "c " * 93)),
        ("a,b\na,b\na\n", {}, sets("ab ab a")),
        ("1 3 4\n2 3 5\n1 2 3 5\n2 5\n", {}, sets("134 235 1235 25")),
        ("1,2,3\n4,5\n", {}, sets("123 45")),
        ("a;b, c\na\nb, c;d;a\n", {}, [{"a", "b, c"}, {"a"}, {"a", "b, c", "d"}]),
        ('"a,b",12" pie\n"12"" pie"\n', {}, [{"a,b", '12" pie'}, {'12" pie'}]),
        ('a,"b\nc"\na\n', {}, [{"a", "b\nc"}, {"a"}]),
        (
            "Kellogg's,whole milk\nNA,007\n",
            {"layout": "basket"},
            [{"Kellogg's", "whole milk"}, {"NA", "007"}],
        ),
        ("a,b,NA\na,NA,NA\nc,b,a\n", {"missing": "NA"}, sets("ab a abc")),
        ("a,N\na,NA\n", {"missing": [], "layout": "basket"}, [{"a", "N"}, {"a", "NA"}]),
        ("a b\na c d\n", {"separator": " "}, sets("ab acd")),
        ("a::b\na\n", {"separator": "::"}, sets("ab a")),
        ("a、b\na\n", {"separator": "、"}, sets("ab a")),
        ('"a,b"\n"a,c,d"\n', {"split": ","}, sets("ab acd")),
        ("Item 1,Item 2\na,b\nc,\n", {"layout": "basket", "header": True}, sets("ab c")),
        ("x,y,z\na,b,c\nd,e,f\n", {"layout": "basket", "columns": ["x", "z"]}, sets("ac df")),
        ("0,a,b\n1,a\n", {"layout": "basket", "transaction": "0"}, sets("ab a")),
        ("Item\nTotal,a\n", {"layout": "basket", "header": True}, [{"Total", "a"}]),
        ("1,a,b\n2,a\n", {"layout": "basket", "transaction": 0}, sets("ab a")),
        ("id,items\n1,a,b,c\n2,a\n", {"layout": "basket", "transaction": "id"}, sets("abc a")),
        ("items\na,b,c\na\n", {"item": "items", "split": ","}, sets("abc a")),
    ],
)
def test_baskets(write, text, options, expected):
    assert baskets(bk.read(write(text), **options)) == expected


def test_a_dat_file_is_always_baskets_split_on_spaces(write):
    assert baskets(bk.read(write("1 a \n2  b\n3\tc\n", "data.dat"))) == sets("1a 2b 3c")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1,milk\n1,bread\n2,milk\n", "layout"),
        ("1,caviar\n2,milk\n2,bread\n", "layout"),
        ("1,tea,jam\n2,tea\n3,jam,tea,milk\n", "layout"),
        ("1,7,8\n2,7\n3,9,8,7\n4,9\n", "layout"),
        ("TID,Items\nT100,I1,I2,I5\nT200,I2,I4\nT300,I2\n", "layout"),
        ("tea,jam\ntea,milk\njam,milk\n", "layout"),
        ("items\ntea,jam\ntea\n", "header=True"),
        ("0,1,2\ntea,jam,\ntea,,\n", "header=True"),
        ("tea,jam\n" + "tea,\n,jam\ntea,jam\n" * 2, "layout"),
        ("tea,jam,NA\ntea,NA,NA\njam,tea,milk\n", "missing"),
        ("tea jam\ntea scone cream\n", "separator"),
        ('"tea,jam"\n"tea,scone"\n', "split"),
        ('items\n"tea,jam"\ntea\n', "item='items', split=','"),
        ("Sales report\n\n" + CLEAN * 2, "title"),
        ('tea,"jam\ntea\n', "never ends"),
        ('tea,"jam\ntea\n"milk,tea\n', "never ends"),
        ("", "no transactions"),
        (",,\n\n", "no transactions"),
    ],
)
def test_ambiguous_files_are_refused(write, text, words):
    with pytest.raises(bk.InputError, match=words):
        bk.read(write(text, "data.txt"))


def test_unreadable_paths(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path / "absent.parquet"):
        with pytest.raises(bk.InputError, match="Cannot read"):
            bk.read(path)


def test_blocks_change_nothing(write, tiny_blocks):
    long = [f"item{number}" for number in range(200)]
    text = CLEAN * 20 + '"a\n' + "b" * 300 + '",tea\n' + ",".join(long) + "\n" + CLEAN
    expected = [*EXPECTED * 20, {"a\n" + "b" * 300, "tea"}, set(long), *EXPECTED]
    assert baskets(bk.read(write(text))) == expected


def test_a_lone_first_item_is_not_lost_as_a_header(write):
    assert baskets(bk.read(write('items\n"a,b"\na\n'), split=",")) == sets("ab a")
    with pytest.raises(bk.InputError, match="layout"):
        bk.read(write('caviar\n"a,b"\na\n'), split=",")
