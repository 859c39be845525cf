import contextlib
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from basketry import InputError
from basketry.borgelt.arguments import parse


def settings_of(*arguments):
    return parse([*arguments, "in", "out"])


def test_options_cluster_and_stand_anywhere():
    apart = parse(["-ts", "in", "-s25", "out", "-m2", "-a"])
    assert apart == settings_of("-tss25m2a")
    assert (apart.target, apart.support, apart.min_length, apart.absolute) == (
        "frequent",
        25,
        2,
        True,
    )


def test_a_number_is_read_as_far_as_it_goes():
    assert settings_of("-s10e-1").support == 1
    assert settings_of("-s-10e5").support == -(10**6)
    assert settings_of("-s1.1").support == Fraction(11, 10)
    assert settings_of("-s10ec").measure == settings_of("-m2e5").measure == "chi2_normalized"


def test_strings_attach_or_follow_and_have_escapes():
    assert settings_of("-af,;").field_separators == b",;"
    assert settings_of("-r", r"\t\n\r\\\x1e\q").record_separators == b"\t\n\r\\\x1e\\q"
    assert settings_of("-b", "").blanks == b""
    assert settings_of("-k", "-").item_separator == b"-"
    assert settings_of("-C#").comments == settings_of("-i#").comments == b"#"


def test_an_empty_name_is_a_standard_stream():
    assert parse(["", ""]).files == parse(["-", "-"]).files == ["-", "-"]
    assert parse(["--", "-in", "-out"]).files == ["-in", "-out"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-u in out", "Unknown option -u"),
        ("--support in out", "Unknown option --support"),
        ("-tx in out", "no target"),
        ("-t in out", "no target"),
        ("-e9 in out", "no measure"),
        ("-s 10 in out", "number attached"),
        ("-s101 in out", "-s-101"),
        ("-s10e5 in out", "out of range"),
        ("-s1e999999999 in out", "out of range"),
        ("-S101 in out", "out of range"),
        ("-c101 in out", "out of range"),
        ("-c-1 in out", "out of range"),
        ("-d-1 in out", "out of range"),
        ("-m0 in out", "out of range"),
        ("-m6 in out", "-n5"),
        ("-q2 in out", "out of range"),
        ("in out -f", "needs characters"),
        ("in", "infile, outfile"),
        ("a b c d", "infile, outfile"),
        ("- out -", "both be standard input"),
    ],
)
def test_a_bad_command_line_gets_one_line(apriori, arguments, cause):
    assert apriori.run(*arguments.split()) == 1
    assert cause in apriori.messages
    assert apriori.messages.count("\n") == 1


def test_usage_and_the_list_of_measures(apriori):
    assert apriori.run() == 0
    assert apriori.output.startswith(b"usage: apriori")
    assert apriori.run("-!") == 0
    assert b"-ei or -e4  information_gain" in apriori.output


@settings(max_examples=1000)
@given(st.lists(st.text("-tsrmnSceqdfkbi!al0159.+\\xé", max_size=8), max_size=4))
def test_any_command_line_is_parsed_or_refused(arguments):
    with contextlib.suppress(InputError):
        parsed = settings_of(*arguments)
        assert parsed.list_measures or 1 <= parsed.min_length <= parsed.max_length
