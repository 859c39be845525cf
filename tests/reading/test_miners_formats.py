"""The formats of other miners: Weka, SPMF and Orange."""

import pytest

import basketry as bk
from basketry.reading.formats import arff
from tests.reading.naive import baskets, sets

FLAGS = "@relation shop\n@attribute a numeric\n@attribute b real\n@data\n"
WEATHER = "@relation days\n@attribute sky {sun,fog}\n@attribute wind integer\n@data\n"


def test_arff_comments_end_a_line_unless_quoted(write):
    text = (
        "@relation r % it's made up\n@attribute 'off %' {'5%', \"a % b\", % or {c}\n  Jo's}\n"
        "@attribute n numeric% {1,2}\n@data % below\n'5%',1% it's, 2\n  % none\n"
        "\"a % b\" 2\nJo's,3 % Al's\n{1 4} % {9}\n"
    )
    values = ["5%", "a % b", "Jo's", "5%"]
    data = bk.read(write(text, "data.arff"))
    assert baskets(data) == [{f"off %={one}", f"n={n}"} for n, one in enumerate(values, 1)]
    assert data.weights is None
    with pytest.raises(bk.InputError, match="Quote values that hold a %"):
        bk.read(write("@attribute off {5%,9%}\n@data\n5%\n", "data.arff"))


def test_arff_numbers_are_one_value_however_written(write):
    assert baskets(bk.read(write(FLAGS + "1.0,0.00\n1e0,+1\n{1 1.}\n", "a.arff"))) == sets("a ab b")
    data = bk.read(write(WEATHER + "sun,2\nsun,2.0\nfog,2.50\n{1 .25e1}\n", "b.arff"))
    assert data.item_counts() == {"sky=sun": 3, "sky=fog": 1, "wind=2": 2, "wind=2.5": 2}


def test_arff_weights(write):
    path = write(FLAGS + "1,1, {3}\n{0 1},{ 2.0 }\n{1 1}\n{} {4}\n0,1 {0} % never\n", "data.arff")
    data = bk.read(path)
    assert (baskets(data), data.weights.tolist()) == (sets("ab a b -"), [3, 2, 1, 4])
    assert bk.read(path, layout="table", columns=["b"]).item_counts() == {"b=0": 6, "b=1": 4}
    with pytest.raises(bk.InputError, match="weights of their own"):
        bk.read(path, weight="a")
    for weight in ("0.5", "-1", "heavy"):
        with pytest.raises(bk.InputError, match=f"has the weight '{weight}'"):
            bk.read(write(f"{WEATHER}fog,1,{{{weight}}}\n", "data.arff"))


def test_an_arff_weight_may_come_late(write, monkeypatch):
    monkeypatch.setattr(arff, "_CELLS_PER_BATCH", 8)
    path = write(FLAGS + "1,0\n" * 20 + "0,1,{7}\n", "data.arff")
    assert bk.read(path).item_counts() == {"a": 20, "b": 7}


def test_relational_attributes_are_refused(write):
    text = "@attribute bag RELATIONAL\n@attribute x real\n@end bag\n@data\n'1\\n2'\n"
    with pytest.raises(bk.InputError, match=r"'bag' .* is relational"):
        bk.read(write(text, "data.arff"))


@pytest.mark.parametrize("name", ["data.txt", "data.dat"])
@pytest.mark.parametrize(
    "text",
    [
        "@SOURCE=till 4\n@VERSION 2\n5 6\n7\n",
        "5 6\n  # noon, or so\n7\n%\n",
        "5 6 % first\n@X\n7 # second\n",
        "% top\n@ITEM=1=5\n1 2\n7\n@ITEM=2=6\n",
    ],
)
def test_spmf_remarks(write, text, name):
    assert baskets(bk.read(write(text, name))) == sets("56 7")


def test_spmf_remarks_and_sequences_far_down(write, tiny_blocks):
    top = "5 6\n7\n" * 30
    data = bk.read(write(top + "% 8 9\n@END\n5\n", "data.dat"))
    assert data.item_counts() == {"5": 31, "6": 30, "7": 30}
    assert "Dropped 2 remarks among the rows." in data.notes
    for end, cause in (("5 -1 6 -1 -2\n", "sequences"), ("@ITEM=5=tea\n", "to the top")):
        with pytest.raises(bk.InputError, match=cause):
            bk.read(write(top + end, "data.dat"))


def test_tags_and_handles_are_not_remarks(write):
    path = write("#tea,@al\n@al\n7\n#tea\n")
    assert bk.read(path, layout="basket").item_counts() == {"#tea": 2, "@al": 2, "7": 1}


@pytest.mark.parametrize("options", [{}, {"layout": "basket"}, {"separator": " "}])
@pytest.mark.parametrize("name", ["data.txt", "data.dat"])
@pytest.mark.parametrize(
    "text",
    [
        "7 8 -1 9 -1 -2\n7 -1 -2\n",
        "<0> 7 -1 <3> 8 9 -1 -2 \n",
        "@CONVERTED_FROM_TEXT\n@ITEM=7=tea\n@ITEM=-1=|\n7 -1 7 -1 -2\n",
        "7[2] 8[1] -1 9[4] -1 -2  SUtility:7\n",
        "tea jam -1 tea -2\n",
        "7 8 -1 9 -1\n7 -1\n",
    ],
)
def test_sequences_are_refused(write, text, name, options):
    with pytest.raises(bk.InputError, match="holds sequences"):
        bk.read(write(text, name), **options)


def test_marks_that_are_declared_missing_are_left_out(write):
    assert baskets(bk.read(write("7 8 -1\n7 -1 -1\n", "a.dat"), missing=-1)) == sets("78 7")
    assert baskets(bk.read(write("7 -1 8 -1 -2\n", "b.dat"), missing=[-1, -2])) == sets("78")


def test_orange_quantities(write):
    text = '# Monday\noat milk = 2.5, "a=b, c"=3, C# # rare\n\nfig, fig=2,\tnut=0 | big; x=1e1\n'
    data = bk.read(write(text, "data.basket"))
    assert baskets(data) == [{"oat milk", "a=b, c", "C#"}, {"fig", "big", "x"}]
    items = data.to_arrow().flatten().to_pylist()
    expected = {"oat milk": 2.5, "a=b, c": 3, "C#": 1, "fig": 3, "big": 1, "x": 10}
    assert dict(zip(items, data.amounts["quantity"], strict=True)) == expected
    assert "Dropped 1 item whose quantity is not positive." in data.notes


@pytest.mark.parametrize("entry", ["size=large", "fig=", "=2", "fig=1=2", "fig=inf"])
def test_what_is_no_orange_quantity_is_refused(write, entry):
    with pytest.raises(bk.InputError, match=f"has '{entry}' in a row"):
        bk.read(write(f"nut, {entry}\n", "data.basket"))


def test_other_programs_basket_files(write):
    assert baskets(bk.read(write("a b\na\n", "data.basket"), separator=" ")) == sets("ab a")
