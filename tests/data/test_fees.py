import pyarrow as pa
import pytest

import basketry as bk
from basketry.data.fees import fees_and_placeholders
from basketry.reading.encoding.numbers import NULL_WORDS

FEES = """DOTCOM POSTAGE;POST;Bank Charges;Next Day Carriage;Manual;AMAZON FEE;Adjust bad debt;Tip;
Carrier bag charge;Shipping & Handling;Free shipping;Shipping - Standard;delivery_fee;VAT 20%;P&P;
Staff discount 10%;Bottle deposit;Versandkosten;Flaschenpfand 0,25;Bearbeitungsgebühr;Frais de port;
Gastos de envío;GASTOS DE ENVIO;Spese di spedizione;Statiegeld;Доставка;运费;送料;배송비"""
PLACEHOLDERS = "NONE;unknown;Misc.;test;?;???;-;(blank);#REF!;Not specified;Unbekannt;未知"
PRODUCTS = """VINTAGE POSTAGE STAMP TAPE;shopping bags;coffee;Kaffee;toffee;odor=none;shipping=free;
type=late fee;stalk_root=?;misc. beverages;Fitbit Charge 2;Baby Carriage;Service Manual;PG Tips;
VAT 69;TIP120;Post Card;Pregnancy test;Mug with free shipping;Mug incl. postage;Delivery bag;
Shipping crate;Carrier bag;Costume fée;Porto;Pfanne;Banana;C++;+;0"""


def listed(text):
    return text.replace("\n", "").split(";")


def flagged(names, distinct=0):
    found = fees_and_placeholders(pa.array(names), distinct)
    return [[name for name, flag in zip(names, flags, strict=True) if flag] for flags in found]


def test_names_are_judged_whole():
    placeholders = [*listed(PLACEHOLDERS), *sorted(NULL_WORDS)]
    names = [*listed(PRODUCTS), *listed(FEES), *placeholders]
    assert flagged(names) == [listed(FEES), placeholders]


@pytest.mark.parametrize("names", [[1, 2], [b"POSTAGE"], []])
def test_only_text_is_judged(names):
    assert flagged(names) == [[], []]


def test_the_terms_of_documents_pass():
    few = bk.read_documents(["Unit test for a POST", "Manual tip: unknown value"])
    assert flagged(few.names.to_pylist()) == [[], []]
    terms = ["shipping", "null", "discount", "运费", "测试"]
    assert flagged([*terms, *(f"word{number}" for number in range(100))]) == [[], []]
    assert flagged(terms, distinct=5000) == [[], []]


def test_a_shop_in_lower_case_is_no_document():
    assert flagged(["tea", "postage", "nan"]) == [["postage"], ["nan"]]
    assert flagged(["green tea", "manual", "none"], distinct=5000) == [["manual"], ["none"]]
