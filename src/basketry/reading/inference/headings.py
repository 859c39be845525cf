"""What a column's name hints at. No reading of a layout depends on these: they only break ties."""

import re
from collections.abc import Sequence
from itertools import product
from string import ascii_uppercase

from basketry.reading.formats.grid import Row

_ORDER = "order|invoice|transaction|trans|txn|basket|receipt|bill|ticket|cart|session|visit|订单"
_PERSON = "customer|member|user|client"
_SUFFIX = r"[\W_]*(?:id|no|nr|num|number|key|#|号)?\.?"
_OF_A_LINE = r"(?:order(?:ed)?|line|item|product|sales?|sold|purchased?|net|gross|total|unit)"
_QUANTITY = """quantity qty qnty units? pcs pieces menge anzahl st[üu]ck stk aantal quantit[éeàa]
    qt[ée] cantidad cant unidades quantidade qtde? antall? m[äa][äa]r[äa] ilo[śs][ćc]
    mno[žz]stv[íi] mennyis[ée]g cantitate adet miktar jumlah kuantitas количество кол-?во
    кількість ποσότητα الكمية כמות số.lượng จำนวน 数量 數量 個数 수량"""
_AMOUNT = """amount amt total revenue sales value price betrag umsatz preis bedrag prijs montant
    prix importe monto precio importo prezzo valor pre[çc]o kwota cena tutar fiyat harga сумма цена
    金额 金額 单价 単価 금액"""


def _of_a_line(words: str) -> re.Pattern[str]:
    name = rf"(?:{_OF_A_LINE}[\W_]*)?(?:{'|'.join(words.split())})(?:[\W_]*{_OF_A_LINE})?"
    return re.compile(rf"{name}\.?(?:\s*[(\[].*)?", re.IGNORECASE)


ORDER = re.compile(rf"(?:{_ORDER}){_SUFFIX}|t?id", re.IGNORECASE)
ANY_ID = re.compile(rf"(?:{_ORDER}|{_PERSON}){_SUFFIX}|t?id|index|row|no\.?|#", re.IGNORECASE)
PERSON = re.compile(rf"(?:{_PERSON}|patient|visitor|session|sequence){_SUFFIX}|sid", re.IGNORECASE)
MOMENT = re.compile(
    rf".*(?:time|stamp|date|step|day|week|pos|event{_SUFFIX})|ts?|eid", re.IGNORECASE
)
ITEM = re.compile(r".*(?:item|product|goods|article|descr|sku|商品).*", re.IGNORECASE)
QUANTITY, AMOUNT = _of_a_line(_QUANTITY), _of_a_line(_AMOUNT)
NO_QUANTITY = re.compile(
    r".*(?:id\b|code|rating|score|vote|discount|change|stock|balance|delta|rank|level).*",
    re.IGNORECASE,
)
_MOST_AROUND = 3
_HEADING = re.compile(
    r"(?:(?:item|product|article|basket|transaction|order|itemset)(?:s|\(s\))?|t?id|v|x|col(?:umn)?)"
    r"[\W_]*(?:\d+|id|list)?",
    re.IGNORECASE,
)


def hints(name: object, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(str(name).strip()))


def is_heading(row: Row) -> bool:
    """Whether the cells are words such as `Items`, or hold a series such as `Ware 1, Ware 2`."""
    cells = list(filter(None, row))
    if all(_HEADING.fullmatch(cell) and len(cell) > 1 for cell in cells):
        return True
    return (len(cells) > 1 and _is_series(cells, is_whole_row=True)) or bool(series_among(cells))


def series_among(names: Sequence[object]) -> list[str]:
    """The headings that count up, such as `Ware 1, Ware 2`. A few others may stand around them."""
    cells = list(map(str, names))
    for start, spare in product(range(_MOST_AROUND + 1), repeat=2):
        run = cells[start : len(cells) - spare]
        if len(run) > (2 if spare else 1) and _is_series(run, is_whole_row=False):
            return run
    return []


def _is_series(cells: list[str], is_whole_row: bool) -> bool:
    """Bare numbers are headings only from 0, as pandas writes them."""
    numbers = list(map(str, range(len(cells) + 1)))
    if not (stem := cells[0][:-1].rstrip("0")):
        return is_whole_row and len(cells) > 2 and cells == numbers[:-1]
    if not all(cell.startswith(stem) for cell in cells) or stem.isdecimal():
        return False
    endings = [cell.removeprefix(stem).lstrip("0").upper() or "0" for cell in cells]
    return endings in (numbers[:-1], numbers[1:], list(ascii_uppercase[: len(cells)]))
