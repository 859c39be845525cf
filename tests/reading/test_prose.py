import pytest

import basketry as bk


@pytest.mark.parametrize(
    "sentence", ["How do I sort {} rows by date", "如何按日期排序{}行数据表格"]
)
def test_sentences_are_not_cut_into_baskets_at_their_commas(sentence, tmp_path):
    path = tmp_path / "titles.txt"
    lines = (sentence.format(n) + ", please" * (n % 3 == 0) for n in range(60))
    path.write_text("\n".join(lines), "utf-8")
    with pytest.raises(bk.InputError, match="read_documents"):
        bk.read(path)
    assert len(bk.read(path, layout="basket")) == 60


def test_long_names_that_recur_are_items(tmp_path):
    path = tmp_path / "baskets.csv"
    lines = (
        f"large red tin of {'abcde'[n % 5]} candles" + ",tea" * (n % 3 == 0) for n in range(60)
    )
    path.write_text("\n".join(lines))
    assert bk.read(path).item_counts()["tea"] == 20
