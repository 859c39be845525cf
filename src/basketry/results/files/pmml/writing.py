"""Rules or itemsets as a PMML 4.4 AssociationModel.

The model states its size first, and lists all sets before any rule. So the rows wait on disk, as
numbers, until the last batch has come.
"""

import re
from collections.abc import Iterator
from contextlib import closing
from importlib.metadata import version
from typing import Any, BinaryIO, NamedTuple
from xml.sax.saxutils import quoteattr

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from basketry.common.errors import InputError, quoted
from basketry.common.spool import Spool
from basketry.common.threads import spans
from basketry.data.arrow import from_numpy
from basketry.data.index.set_index import distinct
from basketry.data.rows import join_rows, lengths_of
from basketry.kernels.arrays import Floats, Rows
from basketry.measures.contingency import ratio
from basketry.patterns.frames import coded_lists
from basketry.patterns.tables import ItemsetTable, PatternTable, RuleTable
from basketry.results.files import not_for_pmml
from basketry.results.files.batches import Batches
from basketry.results.files.description import KEY, Description
from basketry.results.files.lines import joined, listed, write_lines

_ROWS_PER_PART = 1 << 17
_RANKS = 10
_THRESHOLDS = {"support", "confidence"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_START = """\
<?xml version="1.0" encoding="UTF-8"?>
<PMML xmlns="http://www.dmg.org/PMML-4_4" version="4.4">
<Header><Application name="Basketry" version="{version}"/></Header>
<DataDictionary numberOfFields="2">
<DataField name="transaction" optype="categorical" dataType="string"/>
<DataField name="item" optype="categorical" dataType="{item_type}"/>
</DataDictionary>
<AssociationModel functionName="associationRules" numberOfTransactions="{transactions}" \
numberOfItems="{items}" numberOfItemsets="{sets}" numberOfRules="{rules}" \
minimumSupport="{support}" minimumConfidence="{confidence}" isScorable="{is_scorable}">
<Extension extender="{key}" name="description" value={description}/>
<MiningSchema>
<MiningField name="transaction" usageType="group"/>
<MiningField name="item" usageType="active"/>
</MiningSchema>
{output}"""
_OUTPUT = "".join(
    f'<OutputField name="{feature}_{rank}" feature="{feature}" dataType="{kind}" rank="{rank}" '
    'algorithm="exclusiveRecommendation" rankBasis="confidence" rankOrder="descending"/>\n'
    for rank in range(1, _RANKS + 1)
    for feature, kind in (("consequent", "string"), ("confidence", "double"))
)

Columns = dict[str, NDArray[Any]]


class Elements(NamedTuple):
    """Itemset or AssociationRule elements, with a row of each column for each."""

    tag: str
    attributes: Columns
    extensions: Columns
    members: Rows | None = None


def write_pmml(batches: Batches, file: BinaryIO) -> None:
    description, items, sets, waiting = Description(), dict[int, str](), 0, []
    least: dict[str, float] = {}
    with closing(Spool(None)) as spool:
        for batch in batches:
            if not isinstance(batch, RuleTable | ItemsetTable):
                raise not_for_pmml(batch.noun[1])
            description.add(batch)
            for part in _parts(last := batch):
                items |= _new_items(part, items)
                elements = _elements(part, first_id=sets + 1)
                sets += len(elements[0].attributes["id"])
                waiting.append(list(map(spool.put, elements)))
                for name in _THRESHOLDS & (figures := elements[-1].attributes).keys():
                    least[name] = figures[name].min(initial=least.get(name, 1))
        file.write(_start(last, description, sets, least).encode())
        file.write("".join(items[code] for code in sorted(items)).encode())
        item_ids = from_numpy(np.arange(1, len(last.origin.names) + 1))
        for places in zip(*waiting, strict=True):
            for place in places:
                _write(spool.get(place), item_ids, file)
    file.write(b"</AssociationModel>\n</PMML>\n")


def _start(last: PatternTable, description: Description, sets: int, least: dict[str, float]) -> str:
    """All that stands before the items."""
    origin, are_rules = last.origin, isinstance(last, RuleTable)
    schema = last.take(np.arange(0)).to_arrow().schema
    types = {name: str(schema.field(name).type) for name in last.extra}
    return _START.format(
        version=version("basketry"),
        item_type="integer" if origin.names.type == pa.int64() else "string",
        is_scorable=str(are_rules).lower(),
        transactions=origin.transactions,
        items=max(origin.distinct_items, len(origin.names)),
        sets=sets,
        rules=description.rows * are_rules,
        key=KEY,
        description=quoteattr(description.as_json(schema.names, extensions=types)),
        output=f"<Output>\n{_OUTPUT}</Output>\n" * are_rules,
        **{name: least.get(name, 0) for name in _THRESHOLDS},
    )


def _parts(batch: PatternTable) -> Iterator[PatternTable]:
    for start, stop in spans(len(batch), _ROWS_PER_PART):
        if start < stop:
            yield batch.take(np.arange(start, stop))


def _new_items(part: PatternTable, known: dict[int, str]) -> dict[int, str]:
    """By code. Only items that a row holds are written, as a rare one may point to someone."""
    used = np.flatnonzero(np.bincount(np.concatenate([side.items for side in part.sides])))
    new = (code for code in used.tolist() if code not in known)
    return {code: _item(code + 1, part.origin.names[code].as_py()) for code in new}


def _item(number: int, item: object) -> str:
    if isinstance(item, bytes) or _NOT_XML.search(str(item)):
        fault = "is bytes" if isinstance(item, bytes) else "has a character that XML forbids"
        raise InputError(
            f"PMML cannot hold the item {quoted([item])}, which {fault}. "
            "Rename it, or write a .parquet file."
        )
    value = quoteattr(str(item))
    # Unless it is told the field, a scorer may take what stands before an = for a field's name.
    field = f' field="item" category={value}' * ("=" in value)
    return f'<Item id="{number}" value={value}{field}/>\n'


def _elements(part: PatternTable, first_id: int) -> list[Elements]:
    """The part's sets, and then any rules. Rules of one part share their sets."""

    def itemsets(sets: Rows, supports: Floats, extensions: Columns) -> Elements:
        ids = np.arange(len(supports)) + first_id
        attributes = {"id": ids, "numberOfItems": lengths_of(sets), "support": supports}
        return Elements("Itemset", attributes, extensions, sets)

    if not isinstance(part, RuleTable):
        return [itemsets(part.sides[0], part["support"], dict(part.extra))]
    sets, places = distinct(join_rows(part.sides))
    counts = np.empty(len(sets.offsets) - 1, np.int64)
    counts[places] = np.concatenate([part.antecedent_counts, part.consequent_counts])
    attributes = {
        **dict(zip(part.side_names, np.split(places + first_id, 2), strict=True)),
        # These two are required, even of a rule whose antecedent was never seen in a recount.
        **{name: np.nan_to_num(part[name]) for name in ("support", "confidence")},
        "lift": part["lift"],
    }
    return [
        itemsets(sets, ratio(counts, part.origin.transactions, undefined=0), {}),
        Elements("AssociationRule", attributes, dict(part.extra)),
    ]


def _write(elements: Elements, item_ids: pa.Array, file: BinaryIO) -> None:
    tag, attributes, extensions, members = elements
    columns, around = [], [f"<{tag}"]

    def add(before: str, column: pa.Array, after: str) -> None:
        around[-1] += before
        columns.append(column)
        around.append(after)

    for name, values in attributes.items():
        if (is_undefined := np.isnan(values)).any():
            stated = joined(f' {name}="', _cells(from_numpy(values)), '"')
            add("", pc.if_else(from_numpy(is_undefined), "", stated), "")
        else:
            add(f' {name}="', from_numpy(values), '"')
    has_content = bool(extensions) or members is not None
    around[-1] += ">" * has_content
    for name, values in extensions.items():
        add(f'<Extension name={quoteattr(name)} value="', from_numpy(values), '"/>')
    if members is not None:
        add("", coded_lists(members, item_ids), "")
    around[-1] += f"</{tag}>\n" if has_content else "/>\n"
    write_lines(pa.table(columns, names=[""] * len(columns)), _cells, around, file)


def _cells(column: pa.Array) -> pa.Array:
    if pa.types.is_list(column.type):
        return listed(column, lambda ids: joined('<ItemRef itemRef="', _cells(ids), '"/>'), "")
    return column.cast(pa.string())
