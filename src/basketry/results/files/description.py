"""What a saved file says of its run. docs/saved-format.md specifies it."""

import json
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import label
from basketry.data.vocabulary import Item
from basketry.judging.adjusting import check_as_json
from basketry.patterns.origin import Origin
from basketry.patterns.sequences import SequenceRuleTable
from basketry.patterns.tables import RuleColumns, RuleTable
from basketry.results.files.batches import Batch
from basketry.results.files.notes import as_json

KEY = "basketry"
VERSION = 1

_MOST_CHECKED = 50_000  # Rules. More are not read by people, and would be slow to save.
_MOST_RECOMMENDING = 200_000


class Description:
    """Gathered as the batches pass. The last one speaks for all."""

    def __init__(self) -> None:
        self.rows = 0
        self._rules: list[RuleTable] = []
        self._sequence_rules: list[Any] = []

    def add(self, batch: Batch) -> None:
        self._last = batch
        self.rows += len(batch)
        if isinstance(batch, RuleTable):
            self._rules = [*self._rules, batch] if self.rows <= _MOST_CHECKED else []
        elif isinstance(batch, SequenceRuleTable):
            self._sequence_rules = _most_frequent([*self._sequence_rules, batch])

    def as_json(self, columns: list[str], **more: object) -> str:
        origin = self._last.origin
        fields = {
            "format_version": VERSION,
            "kind": self._last.noun[1],
            "columns": columns,
            "rows": self.rows,
            "item_type": str(origin.names.type),
            "transactions": int(origin.transactions),
            "distinct_items": int(origin.distinct_items),
            "item_columns": sorted(origin.item_columns),
            "has_terms": origin.has_terms,
            "settings": dict(origin.settings),
            "notes": origin.discreet_notes,
            "note_values": list(map(as_json, origin.discreet_notes)),
        }
        if self._rules and (check := check_as_json(RuleTable.concat(self._rules))) is not None:
            fields["size_check"] = check
        if rules := self._sequence_rules:
            fields["kept_values"] = rules[0].concat(rules).lasting_values()
        if origin.unit != Origin.unit:
            fields["unit"] = origin.unit
        if isinstance(self._last, RuleColumns) and origin.names.type != pa.binary():
            fields["best_sellers"] = list(_best_sellers(self._last).items())
        return json.dumps(fields | more, default=label)


def _most_frequent(batches: list[SequenceRuleTable]) -> list[SequenceRuleTable]:
    """Those rules that will still recommend once they are loaded. A stream may have any number."""
    if sum(map(len, batches)) <= _MOST_RECOMMENDING:
        return batches
    rules = batches[0].concat(batches)
    return [rules.take(np.sort(np.argsort(-rules.counts, kind="stable")[:_MOST_RECOMMENDING]))]


def _best_sellers(rules: RuleColumns) -> dict[Item, int]:
    """A consequent's count as a best-seller stays too, as the rules' may be only an upper bound."""
    origin = rules.origin
    sellers = origin.lasting_best_sellers()
    if origin.source is None and len(origin.best_sellers) > len(sellers):
        offered = set(origin.names.take(np.unique(rules.consequents.items)).to_pylist())
        sellers |= {item: n for item, n in origin.offerable_counts().items() if item in offered}
    return sellers
