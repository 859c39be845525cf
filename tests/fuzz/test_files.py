"""Any bytes in a file are read or refused."""

import bz2
import csv
import gzip
import io
import lzma
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import basketry as bk
from basketry.reading.text import files
from tests.fuzz.fuzzing import each_seed, mutated, read_or_refuse
from tests.reading.naive import write_csv, write_xlsx

BASKETS = 'tea,jam\n"a,b",tea,"12"" pizza"\nbun\n\ntea,"two\nlines",jam,bun\njam,bun\n'
LINES = "Sales\n\norder;item;units;price\n1;tea;2;1,50\n1;jam;1;€3\n2;tea;1;1.200,5\nTotal;;4;5\n"
MARKS = "\",;\t| \n'é"
KEYED = {"transaction": "order", "item": "item"}
ARFF = "% c\n@relation r\n@attribute 'a b' {x,'y z'}\n@attribute n numeric\n@data\n"
SAMPLES = [
    ("baskets.csv", BASKETS, {}),
    ("baskets.csv", BASKETS, {"layout": "basket", "transaction": 0, "missing": "NA"}),
    ("baskets.txt", "a::b\nb::c::a\n", {"separator": "::", "fold_case": True}),
    ("numbers.dat", "1 2 3\n2 3\n\n10 2 \n", {}),
    ("lines.csv", LINES, {}),
    ("lines.csv", LINES, {**KEYED, "quantity": "units", "price": "price"}),
    ("lines.tsv", "order\titem\tn\n1\ta|b\t2\n2\tb\t3\n", {**KEYED, "split": "|", "weight": "n"}),
    ("lists.csv", "id,items\n1,\"['a', 'b\\'s']\"\n2,\"['a']\"\n3,[]\n", {}),
    ("onehot.csv", "id,tea,jam\n1,1,0\n2,1,1\n3,0,1\n", {}),
    ("onehot.csv", "id,tea,jam\n1,yes,2\n2,x,1\n3,,1\n", {"layout": "onehot"}),
    ("table.csv", "age,a=b\n31,x\n4.5,y\n77,x\n-2,\n", {"layout": "table", "bins": 2}),
    ("dense.arff", ARFF + "x,1\n'y z',?\nx,2.5\n", {}),
    ("sparse.arff", ARFF + "{0 'y z',1 3}\n{}\n{1 2}\n", {"layout": "table", "bins": {"n": 2}}),
    ("flags.arff", "@relation r\n@attribute a {0,1}\n@attribute b real\n@data\n1,0\n{1 1}\n", {}),
    ("named.txt", "@CONVERTED_FROM_TEXT\n@ITEM=1=tea\n@ITEM=2=jam\n1 2\n2 3\n", {}),
    ("utility.txt", "# c\n1 2 3:9:2 3 4\n2 3:5.5:2.5 3\n", {}),
    ("baskets.jsonl", '["a","b"]\n["a",null]\n[]\n', {}),
    ("lines.json", '[{"order":1,"item":"a"},{"order":1,"item":"b"},{"order":2,"item":3}]', KEYED),
]
TABLE = pa.table(
    {
        "order": ["x", "x", "y", None],
        "item": pa.array(["tea", "jam", "tea", None]).dictionary_encode(),
        "items": [["a", "b"], [], None, ["a", None]],
    }
)


@pytest.mark.parametrize(("name", "text", "options"), SAMPLES, ids=[one[0] for one in SAMPLES])
def test_damaged_text_is_read_or_refused(name, text, options, tmp_path, monkeypatch):
    def check(random):
        monkeypatch.setattr(files, "BLOCK_SIZE", random.choice([8, 1 << 20, 1 << 20]))
        (tmp_path / name).write_bytes(mutated(random, text.encode()))
        read_or_refuse(tmp_path / name, **options)

    each_seed(check, 60)


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("baskets.csv"), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def write_arrow(path):
    with pa.ipc.new_file(path, TABLE.schema) as writer:
        writer.write(TABLE)


PACKERS = {
    ".gz": lambda path: path.write_bytes(gzip.compress(BASKETS.encode(), mtime=0)),
    ".bz2": lambda path: path.write_bytes(bz2.compress(BASKETS.encode())),
    ".xz": lambda path: path.write_bytes(lzma.compress(BASKETS.encode())),
    ".zst": lambda path: path.write_bytes(pa.compress(BASKETS.encode(), "zstd", asbytes=True)),
    ".zip": lambda path: path.write_bytes(zipped(BASKETS)),
    ".xlsx": lambda path: write_xlsx(path, sheet=list(csv.reader(io.StringIO(BASKETS)))),
    ".parquet": lambda path: pq.write_table(TABLE, path, compression="none"),
    ".arrow": write_arrow,
}


@pytest.mark.parametrize("suffix", PACKERS)
def test_damaged_binary_files_are_read_or_refused(suffix, tmp_path):
    PACKERS[suffix](path := tmp_path / f"data{suffix}")
    whole = path.read_bytes()
    choices = [KEYED, {"item": "items"}] if suffix in (".parquet", ".arrow") else [{}]
    assert all(read_or_refuse(path, **options) for options in choices)

    def check(random):
        content = bytearray(whole)
        for _ in range(random.randint(1, 3)):
            content[random.randrange(len(content))] = random.choice([0, 1, 9, 127, 128, 255])
        path.write_bytes(content[: random.choice([None] * 9 + [len(content) // 2])])
        read_or_refuse(path, **random.choice(choices))

    each_seed(check, 100)


def test_whatever_the_csv_module_writes_comes_back(tmp_path, monkeypatch):
    def check(random):
        monkeypatch.setattr(files, "BLOCK_SIZE", random.choice([8, 1 << 20]))
        names = [f"a{''.join(random.choices(MARKS, k=random.randrange(4)))}z" for _ in range(6)]
        rows = [names, *(random.sample(names, random.randint(1, 6)) for _ in range(5))]
        separator = random.choice(",;\t|")
        quoting = random.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
        path = write_csv(tmp_path / "a.csv", rows, delimiter=separator, quoting=quoting)
        assert read_or_refuse(path, layout="basket", separator=separator) == list(map(set, rows))

    each_seed(check, 100)


def test_damaged_documents_are_read_or_refused(tmp_path):
    def check(random):
        text = mutated(random, "C++ and node.js\nDon't use .NET, 购物篮分析\n".encode())
        (tmp_path / "titles.txt").write_bytes(text)
        try:
            assert read_or_refuse(bk.read_documents(tmp_path / "titles.txt"))
        except bk.InputError as error:
            assert "titles.txt" in str(error)

    each_seed(check, 60)


@pytest.mark.parametrize("row", ["{0 x, -1 3}", "{n 3}", "{0 x", "{0 x}, 2", "{2 1}"])
def test_a_faulty_sparse_row_is_not_read_in_part(row, tmp_path):
    (tmp_path / "a.arff").write_text(f"{ARFF}{row}\n")
    with pytest.raises(bk.InputError, match="does not fit"):
        bk.read(tmp_path / "a.arff")


def test_sparse_rows_may_be_spaced_and_quoted_freely(tmp_path):
    (tmp_path / "a.arff").write_text(ARFF + "{ 0 'y, }' , 1  3 }\n{ }\n{0 \"y z\",}\n{0 'tis}\n")
    firsts = [("y, }", 3), ("x", 0), ("y z", 0), ("'tis", 0)]
    assert read_or_refuse(tmp_path / "a.arff") == [{f"a b={a}", f"n={n}"} for a, n in firsts]


def test_a_backslash_that_escapes_nothing_stays(tmp_path):
    path = write_csv(tmp_path / "a.csv", [["items"], [r"['50\%', 'a\/b', 'c\\/d']"], ["['e']"]])
    assert read_or_refuse(path, item="items") == [{r"50\%", "a/b", r"c\/d"}, {"e"}]


@pytest.mark.parametrize("mark", ";\t")
def test_one_stray_mark_does_not_become_the_separator(mark, tmp_path):
    (path := tmp_path / "a.csv").write_text(f"tea,jam\ntea\nbun,x{mark}y,jam\ntea,bun\n")
    assert bk.read(path).item_counts() == {"tea": 3, "bun": 2, "jam": 2, f"x{mark}y": 1}
    assert read_or_refuse(path, separator=",")[2] == {"bun", f"x{mark}y", "jam"}
