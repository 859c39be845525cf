"""A script that recommends inside a database. Only one of its tables maps names to codes."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.checks import one_of, whole_number
from basketry.common.errors import InputError, label
from basketry.common.threads import spans
from basketry.data.rows import lengths_of
from basketry.kernels.arrays import Floats, ItemCodes, RowIds, Rows

DIALECTS = ("postgres", "duckdb", "sqlite")

_TABLES = ("items", "weights", "antecedents", "offers")
_ROWS_PER_INSERT = 1000
_MOST_RANKS = 2**31 - 1
# What some client or server setting would read as more than text.
_UNSAFE = re.compile(r"([\x00-\x1f\x7f\\])")

# NOT MATERIALIZED lets a query for one basket read only that basket.
_HELD = """held AS NOT MATERIALIZED (
  SELECT DISTINCT b.basket, i.code
  FROM baskets AS b LEFT JOIN basketry_items AS i ON i.item = TRIM(CAST(b.item AS TEXT))
  WHERE b.basket IS NOT NULL
)"""

# An antecedent has a row for each item. At most one of its offers is lost to each held item.
_BY_RULES = """matched AS NOT MATERIALIZED (
  SELECT h.basket, a.antecedent
  FROM held AS h JOIN basketry_antecedents AS a ON a.code = h.code
  GROUP BY h.basket, a.antecedent HAVING COUNT(*) = MAX(a.size)
), parts AS NOT MATERIALIZED (
  SELECT m.basket, o.code, o.offer
  FROM matched AS m JOIN basketry_offers AS o ON o.antecedent = m.antecedent
  UNION ALL
  SELECT s.basket, o.code, o.offer
  FROM (SELECT basket, COUNT(*) + {k} AS reach FROM held GROUP BY basket) AS s
  JOIN basketry_offers AS o ON o.place <= s.reach
  UNION ALL
  SELECT basket, code, -1 FROM held
), ranked AS NOT MATERIALIZED (
  SELECT basket, code, MIN(offer) AS offer,
    ROW_NUMBER() OVER (PARTITION BY basket ORDER BY MIN(offer)) AS rank
  FROM parts GROUP BY basket, code HAVING MIN(offer) >= 0
)
SELECT r.basket, r.rank, {item} AS item, o.score, o.because
FROM ranked AS r
JOIN basketry_items AS i ON i.code = r.code
JOIN basketry_offers AS o ON o.offer = r.offer
WHERE r.rank <= {k}"""


class Script:
    """Statements in one transaction, which replace those of any earlier script."""

    def __init__(self, dialect: str, names: pa.Array, k: int) -> None:
        dialect = dialect.casefold() if isinstance(dialect, str) else dialect
        self.dialect = one_of(*DIALECTS)(
            "dialect", {"postgresql": "postgres"}.get(dialect, dialect)
        )
        if names.type == pa.binary():
            raise InputError("SQL takes items that are text or integers, and these are bytes.")
        self.names, self._k = list(map(str, names.to_pylist())), whole_number("k", k)
        self._item = "i.item" if names.type == pa.string() else "CAST(i.item AS BIGINT)"
        self._lines = [
            "-- Needs a table or view baskets(basket, item). Makes the view recommendations.",
            "BEGIN;",
            *["SET LOCAL client_encoding = 'UTF8';"] * (self.dialect == "postgres"),
            "SELECT basket, item FROM baskets WHERE 1 = 0;",
            "DROP VIEW IF EXISTS recommendations;",
            *(f"DROP TABLE IF EXISTS basketry_{name};" for name in _TABLES),
        ]

    def table(self, name: str, columns: Mapping[str, Sequence[Any]], *indexes: str) -> None:
        """Each column is given by its definition, such as `code INTEGER`."""
        table = f"basketry_{name}"
        self._lines.append(f"CREATE TABLE {table} ({', '.join(columns)});")
        cells = (map(self._literal, column) for column in columns.values())
        rows = [f"({','.join(row)})" for row in zip(*cells, strict=True)]
        for start, stop in spans(len(rows), _ROWS_PER_INSERT) if rows else ():
            self._lines += [f"INSERT INTO {table} VALUES", ",\n".join(rows[start:stop]) + ";"]
        if self.dialect != "duckdb":  # It joins without them.
            self._lines += [f"CREATE INDEX {table}_{one} ON {table} ({one});" for one in indexes]
            self._lines.append(f"ANALYZE {table};")

    def items(self, columns: Mapping[str, Sequence[Any]], *indexes: str) -> None:
        names = {"code INTEGER": range(len(self.names)), "item TEXT": self.names}
        self.table("items", {**names, **columns}, "code", "item", *indexes)

    def with_view(self, query: str, **terms: object) -> str:
        """The whole script. The query follows `held`, each basket's codes, and selects from `i`."""
        query = query.format(k=min(self._k, _MOST_RANKS), item=self._item, **terms)
        view = f"CREATE VIEW recommendations AS\nWITH {_HELD}, {query};"
        return "\n".join([*self._lines, view, "COMMIT;", ""])

    def _literal(self, value: int | float | str | None) -> str:
        if isinstance(value, int):
            return str(value)
        if isinstance(value, str):
            return self._text(value)
        if value is None or math.isnan(value):
            return "NULL"
        if math.isinf(value):
            sign = "-" * (value < 0)
            return f"{sign}9e999" if self.dialect == "sqlite" else f"'{sign}Infinity'"
        return f"{value:.16e}"

    def _text(self, text: str) -> str:
        if "\0" in text:
            raise InputError(f"The item '{label(text)}' holds a zero byte, which SQL text cannot.")
        function = "char" if self.dialect == "sqlite" else "chr"
        return " || ".join(
            f"{function}({ord(part)})" if at % 2 else "'" + part.replace("'", "''") + "'"
            for at, part in enumerate(_UNSAFE.split(text))
        )


def places_of(order: Iterable[int], total: int) -> list[int | None]:
    """Each position's place in the order, from 1, if it has one."""
    place_of = {position: place for place, position in enumerate(order, 1)}
    return list(map(place_of.get, range(total)))


def rules_script(
    script: Script, antecedents: Rows, antecedent_of: RowIds, items: ItemCodes, scores: Floats
) -> str:
    """The last three have a value for each offer, from the best."""
    sizes = lengths_of(antecedents)
    names = [script.names[code] for code in antecedents.items.tolist()]
    reasons = [", ".join(names[a:b]) or None for a, b in pairwise(antecedents.offsets.tolist())]
    for_all = np.flatnonzero(sizes[antecedent_of] == 0)
    firsts = np.sort(for_all[np.unique(items[for_all], return_index=True)[1]])
    script.items({})
    members = {
        "antecedent INTEGER": np.arange(len(sizes)).repeat(sizes).tolist(),
        "size INTEGER": sizes.repeat(sizes).tolist(),
        "code INTEGER": antecedents.items.tolist(),
    }
    script.table("antecedents", members, "code")
    offers = {
        "offer INTEGER": range(len(items)),
        "antecedent INTEGER": antecedent_of.tolist(),
        "place INTEGER": places_of(firsts.tolist(), len(items)),
        "code INTEGER": items.tolist(),
        "score DOUBLE PRECISION": scores.tolist(),
        "because TEXT": [reasons[one] for one in antecedent_of.tolist()],
    }
    script.table("offers", offers, "offer", "antecedent", "place")
    return script.with_view(_BY_RULES)
