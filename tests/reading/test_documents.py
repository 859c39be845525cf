import random

import pandas as pd
import pytest

import basketry as bk
from basketry.reading.documents.terms import Terms
from tests.reading.naive import baskets


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ("How do I call C++ from C# in .NET?", {"call", "c++", "c#", ".net"}),
        ("C#/.NET, ASP.NET 3.5 and Node.js.", {"c#", ".net", "asp.net", "3.5", "node.js"}),
        ("Python\u2019s lists: don't x+y (really)...", {"python", "lists", "really"}),
        ("我们在北京学习Python和机器翻译", {"北京", "学习", "python", "机器翻译"}),
        ("\uff33\uff31\uff2c 数据库\uff01", {"sql", "数据库"}),
        ("To be or not to be", set()),
    ],
)
def test_terms(document, expected):
    assert baskets(bk.read_documents([document])) == [expected]


def test_cutting_at_spaces_first_changes_no_term():
    pieces = [*"   \t\n.-'#+aΣé\u0301\xa0\xa8", ".net", "the", "北京", "学习", "x" * 20]
    chance = random.Random(0)
    documents = ["".join(chance.choices(pieces, k=number % 20)) for number in range(1000)]
    whole = Terms({"the"}, 2, segment=True).of
    data = bk.read_documents([*documents, None], stop_words=["the"])
    assert baskets(data) == [*(set(whole(document)) for document in documents), set()]


def test_stop_words_and_term_length(write):
    for words in (["Tea"], write("tea\n", "stop.txt")):
        data = bk.read_documents(["the tea in R"], stop_words=words, min_term_length=1)
        assert baskets(data) == [{"the", "in", "r"}]


def test_lines_folders_and_columns_agree(write, tmp_path):
    texts = ['Green tea, "hot"', "Black tea"]
    expected = [{"green", "tea", "hot"}, {"black", "tea"}]
    (tmp_path / "folder").mkdir()
    for name, text in zip(["a.txt", "b.txt", ".hidden"], [*texts, "Skipped"], strict=True):
        write(text, f"folder/{name}")
    frame = pd.DataFrame({"author": ["x", "x"], "title": texts})
    frame.to_csv(tmp_path / "titles.csv", index=False)
    for source in (write("\n\n".join(texts), "titles.txt"), tmp_path / "folder", frame["title"]):
        assert baskets(bk.read_documents(source)) == expected
    assert bk.read_documents(tmp_path / "folder").ids == ["a.txt", "b.txt"]
    for table in (frame, tmp_path / "titles.csv"):
        assert baskets(bk.read_documents(table, column="title")) == expected
        merged = bk.read_documents(table, column="title", transaction="author")
        assert (baskets(merged), merged.ids) == ([expected[0] | expected[1]], ["x"])
        with pytest.raises(bk.InputError, match="column='title'"):
            bk.read_documents(table)


@pytest.mark.parametrize("options", [{"language": "klingon"}, {"min_term_length": 0}])
def test_faulty_options(options):
    with pytest.raises(bk.InputError, match=next(iter(options))):
        bk.read_documents(["tea"], **options)
