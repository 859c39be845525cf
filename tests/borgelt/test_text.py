"""What the command reads and how its lines look."""

import numpy as np
import pytest

from basketry.borgelt import job, lines
from basketry.borgelt.arguments import Settings
from basketry.kernels.arrays import Rows
from basketry.reading.records import Dialect, read_records


def test_the_shape_of_each_kind_of_line(apriori):
    assert "milk <- tea  (66.7%, 75.0%)" in apriori("-c70")
    assert "milk <- tea  (50.0%/3, 66.7%/4, 75.0%, 112.5%, 8.3%)" in apriori("-c70 -xayv -ed -d5")
    assert "tea <-  (100.0%, 66.7%, 0.0%)" in apriori("-c60 -v -eq")
    assert "tea milk  (50.0%, 33.3%)" in apriori("-ts -x")
    assert "bun milk  (16.7%, 62.5%)" in apriori("-th -c60")
    assert "tea  (66.666667%)" in apriori("-ts -p")
    assert "milk <- tea  (3, 4, 75.0%)" in apriori("-s-2 -c70 -x")


def test_a_percentage_converts_exactly(apriori):
    assert "a  (1.1%)" in apriori("-ts -s1.1", "a\n" * 11 + "b\n" * 989)


@pytest.mark.parametrize(
    ("order", "line"), [("", "c a b"), ("-q1", "c a b"), ("-q-1", "b a c"), ("-q0", "a c b")]
)
def test_the_order_of_items(apriori, order, line):
    assert apriori(f"-ts -m3 {order}", "a c b\nb a\nb\n") == [f"{line}  (33.3%)"]


def test_the_separator_between_items(apriori):
    assert apriori(["-ts", "-m2", "-k", r",\t"], "a b") == ["a,\tb  (100.0%)"]
    assert "c <- a&b  (100.0%, 100.0%)" in apriori("-k&", "a b c")
    assert "c <-  (100.0%, 100.0%)" in apriori("-k&", "a b c")


def test_records_fields_blanks_and_comments(apriori):
    text = "\ufeff green tea ,,jam|#note|jam;green tea||jam"
    assert apriori(["-tsam2", "-f,;", "-r|", "-i#"], text) == ["green tea jam  (50.0%/2)"]
    assert apriori("-ts -a", "a\r\n\r\na") == ["a  (66.7%/2)"]


def test_names_are_bytes(apriori):
    long_name = b"n" * 5000
    apriori("-ts -m3", b"caf\xe9 \x00 " + long_name)
    assert apriori.output == b"caf\xe9 \x00 " + long_name + b"  (100.0%)\n"


def test_quoting(apriori):
    found = apriori("-ts -g -n1 -f,", 'a_b.1-x+y,12"pizza,back\\slash,green tea,é,t\tab\x01')
    names = ["a_b.1-x+y", r'"12\"pizza"', r'"back\\slash"', '"green tea"', '"é"', r'"t\tab\x01"']
    assert sorted(found) == sorted(f"{name}  (100.0%)" for name in names)


def formatted(tmp_path, name, shares, is_terminal=False, **options):
    (tmp_path / "in").write_bytes(name)
    data = read_records(tmp_path / "in", Dialect())
    sets = Rows(np.arange(len(shares) + 1), np.zeros(len(shares), np.int32))
    batch = lines.Lines(data.names, sets, None, [lines.Figure(shares)], np.ones(len(shares), bool))
    pieces = lines.Formatter(Settings(**options), data, is_terminal).texts(batch)
    return b"".join(bytes(text) for _, text in pieces).decode().splitlines()


@pytest.mark.parametrize("decimals", [1, 6])
def test_percentages_round_as_printf_does(tmp_path, decimals):
    shares = np.concatenate([np.arange(80_001) / 40_000, np.arange(4000) / 2e8, [123456.789]])
    expected = [f"a  ({100 * share:.{decimals}f}%)" for share in shares.tolist()]
    assert formatted(tmp_path, b"a", shares, precise=decimals == 6) == expected


def test_control_codes_do_not_reach_a_terminal(tmp_path):
    assert formatted(tmp_path, b"\x1b[2Jx", np.ones(1), True) == [r"\x1b[2Jx  (100.0%)"]


def test_lines_that_spill_to_disk_keep_their_order(apriori, monkeypatch):
    text = " ".join("abcdefghij")
    expected = apriori("-ts -n10", text)
    monkeypatch.setattr(job, "_SPOOL_BYTES", 50)
    assert apriori("-ts -n10", text) == expected
    assert len(expected) == 1023


def test_every_indicator(apriori):
    words = {
        "i in b body a ante antecedent": ["b <- a"],
        "o out h head c cons consequent": ["a <- b"],
        "io inout bh b&h ac a&c both": ["a <- b", "b <- a"],
        "n neither none ign ignore -": [],
    }
    for spellings, rules in words.items():
        for word in spellings.split():
            found = apriori("-m2", "a b", f"both\n\na {word}\nunseen in\n")
            assert sorted(line.split("  ")[0] for line in found) == rules
    assert apriori("-ts", "a b", "both\na\n") == ["b  (100.0%)"]
    assert apriori("-ts", "a b", "none\na out") == ["a  (100.0%)"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("both\na in\n\na out\n", "app, record 4: repeated item 'a'"),
        ("both\na sideways\n", "app, record 2: unknown indicator 'sideways'"),
        ("both\na in out\n", "app, record 2: unexpected third field 'out'"),
        ("a in\n", "app, record 1"),
        ("\x1b[2J\n", r"unknown indicator '\x1b[2J'"),
        ("", "app is empty"),
    ],
)
def test_faulty_appearances(apriori, text, cause):
    (apriori.folder / "in").write_text("a b")
    (apriori.folder / "app").write_text(text)
    assert apriori.run("in", "-", "app") == 1
    assert cause in apriori.messages


def test_messages(apriori):
    assert apriori("-s90") == []
    assert "No item is frequent. The commonest is in 4 of 6" in apriori.messages
    apriori("-ts", "a b c d e f")
    assert "longer ones may exist" in apriori.messages
    apriori("-ts -n5 -y", "a b c d e f")
    assert "longer" not in apriori.messages
    assert "Without effect on this target and measure: -y" in apriori.messages
