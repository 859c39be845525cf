"""Names that look like fees, bookkeeping lines or placeholders, and not like things to buy.

A name is judged whole, since many a product has such a word in it: a postage stamp, a baby
carriage, a service manual. In doubt it passes.
"""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from basketry.data.arrow import to_numpy
from basketry.kernels.arrays import Flags


def _any_of(words: str) -> str:
    """A pattern for any of these, with or without accents. An underscore is any gap."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", words))
    spellings = {*words.split(), *unicodedata.normalize("NFC", plain).split()}
    return f"(?:{'|'.join(sorted(spellings)).replace('_', f'{_MARK}+')})"


# Not "=", as a table's `delivery=late` and `odor=none` are findings.
_MARK = r"[ -/:-<>-@\[-`{-~£€¥\x{2013}\x{2014}\x{2019}\x{ff08}\x{ff09}]"
_GAP = rf"(?:{_MARK}|\d)"

# A fee, whatever word or two say which: "dotcom postage", "late checkout fee".
_ENDINGS = _any_of("fees? surcharges? postage shipping commission discounts? gratuity")
# A fee, unless a word other than a qualifier comes with it.
_FEES = _any_of(
    """charges? delivery carriage freight handling p_p s_h adjust adjustments? deposits? rounding
    refunds? coupons? rebate bad_debt write_off sales_tax
    versand lieferung leergut trinkgeld skonto
    [a-zäöüß]*(?:gebühr|gebühren|zuschlag|rabatt|pfand)
    (?:versand|liefer|porto|fracht|verpackungs)(?:kosten|pauschale)
    frais livraison remise réduction pourboire consigne
    envío descuento propina recargo comisión
    spedizione sconto coperto frete desconto gorjeta taxa
    verzendkosten bezorgkosten korting statiegeld toeslag frakt fragt
    wysyłka dostawa rabat kaucja доставка скидка чаевые
    运费 運費 邮费 郵費 快递费 配送费 包装费 打包费 服务费 手续费 补差价 折扣 押金
    送料 配送料 手数料 代引手数料 値引き? 割引 배송비 배달비 할인"""
)
_QUALIFIERS = _any_of(
    """and for of to free standard express next same day overnight home local international uk eu
    ground first class extra additional costs? bank credit payment processing packing packaging
    price temp amazon ebay paypal
    und verpackung de du port gastos costes spese di consegna entrega serviço servicio bancaires"""
)
# These qualify only from the front: a bag charge is a fee, and a delivery bag is not.
_CHARGED_FOR = _any_of("bag bottle can card carrier cover crate manual service stock")
# A fee only with nothing beside it but a rate: "VAT 20%", but not "VAT 69".
_ALONE = _any_of("manual post tip tax vat gst mwst tva iva btw")
_PLACEHOLDERS = _any_of(
    """none null nil nan na n_a unknown undefined unspecified not_specified not_available
    not_applicable missing blank empty misc miscellaneous test test_item test_product dummy
    placeholder tbd no_item no_description unbekannt sonstiges diverses keine_angabe inconnu divers
    aucun desconocido ninguno varios sconosciuto desconhecido diversos onbekend diversen
    неизвестно 未知 无 测试 不明 テスト"""
)
# What an offer says, as in "mug with discount".
_OFFER = rf"\b{_any_of('with without incl including inc plus no free')}\b"

_KNOWN = f"(?:{_ENDINGS}|{_FEES}|{_QUALIFIERS})"
_PLAIN_FEE = (
    f"^{_GAP}*(?:(?:{_KNOWN}|{_CHARGED_FOR}){_GAP}+)*"
    f"(?:{_ENDINGS}|{_FEES})(?:{_GAP}+{_KNOWN})*{_GAP}*$"
    rf"|^{_MARK}*{_ALONE}(?:{_GAP}*%)?{_MARK}*$"
)
_NAMED_FEE = f"^(?:[^ =]+ +){{1,2}}{_ENDINGS}{_GAP}*$"
_PLACEHOLDER = (
    rf"^{_MARK}*{_PLACEHOLDERS}{_MARK}*$|^(?:\?+|-+|\.+)$|^#(?:ref!|value!|name\?|div/0!)$|^\\n$"
)

# Documents' terms are single words in lower case, where shops write capitals or several words.
_NOT_A_TERM = r"\p{Lu}|\s|\p{Han}{5}"
_MANY_TERMS = 100
_EVERYDAY = (
    f"^{_any_of('test post manual tip tax charges? adjust none missing blank empty unknown')}$"
)
_SAMPLE = 2000


class Suspects(NamedTuple):
    """A flag for each name. None has both."""

    fees: Flags
    placeholders: Flags


def look_like_terms(names: pa.Array) -> bool:
    import pyarrow.compute as pc

    if names.type != pa.string() or not len(names):
        return False
    return bool(to_numpy(pc.match_substring_regex(names[:_SAMPLE], _NOT_A_TERM)).mean() < 0.01)


def fees_and_placeholders(names: pa.Array, distinct: int = 0) -> Suspects:
    """Which names look like fees or bookkeeping lines, and which like placeholders.

    If the names are only part of a vocabulary, `distinct` is the size of the whole.
    """
    if names.type != pa.string() or not len(names):
        return Suspects(np.zeros(len(names), bool), np.zeros(len(names), bool))
    import pyarrow.compute as pc

    def match(texts: pa.Array, pattern: str) -> Flags:
        return to_numpy(pc.match_substring_regex(texts, pattern))

    lower = pc.utf8_lower(names)
    fees = match(lower, _PLAIN_FEE) | (match(lower, _NAMED_FEE) & ~match(lower, _OFFER))
    placeholders = match(lower, _PLACEHOLDER) & ~fees
    if (fees | placeholders).any() and look_like_terms(names):
        # A few plain words may as well be a small shop, so there only everyday ones pass.
        are_many = max(distinct, len(names)) >= _MANY_TERMS
        is_term = match(lower, r"^[^_?\s]*$" if are_many else _EVERYDAY)
        return Suspects(fees & ~is_term, placeholders & ~is_term)
    return Suspects(fees, placeholders)
