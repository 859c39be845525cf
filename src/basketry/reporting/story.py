"""The whole story: every analysis that some transactions allow."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketry.analysis.comparing.comparer import compare
from basketry.analysis.substitutes import substitutes
from basketry.common.checks import several
from basketry.common.errors import counted
from basketry.data import Transactions
from basketry.data.arrow import from_numpy
from basketry.data.attributes import ROLES, stored
from basketry.data.fees import fees_and_placeholders
from basketry.judging.adjusting import Given
from basketry.mining import mine_rules, mine_utility_itemsets
from basketry.mining.sequences.miner import mine_sequence_rules
from basketry.plot.parts.ranking import name_of, rank
from basketry.reading.sequences.reader import read_sequences
from basketry.reporting.chance import verdicts_on
from basketry.reporting.findings.card import Audience
from basketry.reporting.findings.changes import change_findings
from basketry.reporting.findings.instead import substitute_findings
from basketry.reporting.findings.order import next_findings
from basketry.reporting.findings.together import rule_findings
from basketry.reporting.findings.worth import OVERLAP, bundle_findings, value_findings
from basketry.reporting.listing import table_of
from basketry.reporting.parts import CHANGED, INSTEAD, NEXT, Part
from basketry.results import Rules

_RULES, _RULE_LENGTH, _BUNDLES = 3000, 3, 300
_FEW, _ROWS = 3, 30
_LEAST_COUNT = 5
"""A row that rests on fewer transactions could point to someone."""
_MOST_GROUPS, _MOST_COLUMNS = 60, 2
_STRAY = 0.005
_YEAR = timedelta(365)


@dataclass(frozen=True)
class Story:
    data: Transactions
    audience: Audience
    exclude: Any = None

    @cached_property
    def left_out(self) -> list[Any]:
        """Fees and placeholders, and what the user excluded."""
        is_fee = np.logical_or(*fees_and_placeholders(self.data.names))
        return [*self.data.names.filter(from_numpy(is_fee)).to_pylist(), *several(self.exclude)]

    @cached_property
    def period(self) -> tuple[datetime, datetime] | None:
        times = self.data.row_columns.get("time")
        if times is None or not pa.types.is_timestamp(times.type) or times.null_count == len(times):
            return None
        first, last = pc.min_max(times).as_py().values()
        return first, last

    @cached_property
    def _bulk(self) -> tuple[datetime, datetime] | None:
        """The period without stray dates, such as one in 1970, which would upset any halving."""
        if self.period is None:
            return None
        times = self.data.row_columns["time"]
        ends = pc.quantile(times.cast(pa.int64()), [_STRAY, 1 - _STRAY], interpolation="nearest")
        early, late = ends.cast(times.type).to_pylist()
        (first, last), near = self.period, (late - early) / 10
        return first if early - first <= near else early, last if last - late <= near else late

    @property
    def given(self) -> Given:
        """Goods that only share a season go together no more than those in large baskets do."""
        return "month" if self._bulk and self._bulk[1] - self._bulk[0] > _YEAR / 6 else "size"

    @cached_property
    def rules(self) -> Rules:
        """Only those that are more than chance, basket size and season."""
        found = mine_rules(self.data, top=_RULES, max_length=_RULE_LENGTH, exclude=self.left_out)
        sound = found.significant(given=self.given)
        is_doubted = np.array(verdicts_on(sound).doubts, bool)  # By size alone, as the page marks.
        sound = sound.where((sound.counts >= _LEAST_COUNT) & ~is_doubted)
        return sound.with_value(given=self.given) if self._has_money and len(sound) else sound

    @property
    def _has_money(self) -> bool:
        return "revenue" in self.data.amounts

    @property
    def caveats(self) -> list[str]:
        """The notes which say that the page does not cover all of the export."""
        return [note for note in self.data.notes if note.startswith(("Dropped", "Only"))]

    def parts(self) -> list[Part]:
        """Money, substitutes and what comes next mean nothing for a table or for text."""
        if not self.audience.is_shop:
            return [self._together(), *self._differences(self.period is not None)]
        return [
            self._together(),
            self._worth(),
            self._instead(),
            *self._differences(True),
            self._next(),
        ]

    def _together(self) -> Part:
        findings = rule_findings(rank(self.rules, "leverage", _RULES), self.audience, self.given)
        lead = "These are together far too often to be a coincidence."
        if not findings:
            lead = "No items come together clearly more often than chance would have them."
        return Part("findings", "What goes together", lead, findings)

    def _worth(self) -> Part:
        part = Part("worth", "What it is worth", "Not known: no prices were given.")
        if not self._has_money:
            return part
        unit, rules = self.audience.unit, self.rules
        bundles = mine_utility_itemsets(self.data, top=_BUNDLES, exclude=self.left_out)
        findings, tables = [], []
        if len(rules):
            ranking = rank(rules, "extra_revenue", _RULES)
            findings += value_findings(ranking, self.audience, _FEW)
            tables.append(table_of(ranking.rows, _ROWS, unit, "support", "lift"))
        if len(bundles):
            # Its codes are not the explorer's.
            found = bundle_findings(rank(bundles, None, _BUNDLES), self.audience, _FEW)
            findings += [one._replace(items=()) for one in found]
            tables.append(table_of(bundles, _ROWS, unit)._replace(noun=("bundle", "bundles")))
        if not findings:
            return part._replace(
                lead="No link or bundle brings in more than its items would apart."
            )
        lead = "The links that add most to sales, and the sets that bring in most."
        warning = f"{OVERLAP} What is possible is a rough guide, not a forecast."
        return part._replace(lead=lead, findings=findings, warning=warning, tables=tables)

    def _instead(self) -> Part:
        pairs = substitutes(self._without_left_out, given=self.given)
        if not (findings := substitute_findings(pairs, self.audience, _FEW)):
            return Part("instead", INSTEAD, "No two items clearly stand in for each other.")
        lead = "These are bought together far less often than by chance."
        return Part(
            "instead", INSTEAD, lead, findings, tables=[table_of(pairs, _ROWS, self.audience.unit)]
        )

    @property
    def _without_left_out(self) -> Transactions:
        """For an analysis that leaves out fees by itself, and takes no list."""
        items = self.data.catalogue.columns.expanded(several(self.exclude), self.data.names)
        return self.data.map_items(dict.fromkeys(items)) if self.exclude else self.data

    def _differences(self, with_change: bool) -> Iterator[Part]:
        if with_change:
            yield self._changed()
        for at, column in enumerate(self._group_columns()[:_MOST_COLUMNS]):
            found = compare(self.data, by=column, exclude=self.left_out)
            part = Part(
                f"groups-{at}",
                f"What differs by {name_of(column)}",
                "No group clearly differs from the rest.",
            )
            if findings := change_findings(found, self.audience, most=_FEW):
                lead = "Each group is set against all the others."
                part = part._replace(
                    lead=lead,
                    findings=findings,
                    tables=[table_of(found, _ROWS, self.audience.unit)],
                )
            yield part

    def _group_columns(self) -> list[str]:
        """Kept columns of a few values. One that tells who the customer is would name them."""
        columns = stored(self.data.row_columns)

        def distinct(*names: str) -> int:
            return len(
                pa.table({name: columns[name] for name in names})
                .drop_null()
                .group_by(names)
                .aggregate([])
            )

        return [
            name
            for name in columns
            if name not in ROLES
            and 1 < (values := distinct(name)) <= min(_MOST_GROUPS, len(self.data) / _LEAST_COUNT)
            and ("customer" not in columns or distinct(name, "customer") > 2 * values)
        ]

    def _changed(self) -> Part:
        part = Part("changed", CHANGED, "Not known: no dates were given.")
        if self._bulk is None:
            return part
        first, last = self._bulk
        is_long = last - first >= 2 * _YEAR
        first, middle = (
            (last - 2 * _YEAR, last - _YEAR) if is_long else (first, first + (last - first) / 2)
        )
        middle = middle.replace(hour=0, minute=0, second=0, microsecond=0)
        if not is_long and last - first > _YEAR / 2:  # People think in whole months.
            middle = (middle + timedelta(15)).replace(day=1)
        if middle <= first:
            return part._replace(lead="The data covers too short a time to compare two periods.")
        earlier, later = self.data.where(since=first, until=middle), self.data.where(since=middle)
        found, day = compare(earlier, later, exclude=self.left_out), spelt(middle)
        if not (findings := change_findings(found, self.audience, ("before", f"since {day}"))):
            return part._replace(
                lead=f"Since {day}, no change is clear enough to rule out chance or a few "
                "customers' habits."
            )
        return part._replace(
            lead=f"The {'year' if is_long else 'half'} from {day}, against the one before.",
            findings=findings,
            warning=""
            if is_long
            else "The halves differ in season too, so some of this may come round again.",
            tables=[table_of(found, _ROWS, self.audience.unit, "group")],
        )

    def _next(self) -> Part:
        part = Part("next", NEXT, "Not known: this needs customers and times.")
        if not self.data.row_columns.keys() >= set(ROLES):
            return part
        if self.data.weights is not None:
            return part._replace(lead="Not known: weighted rows are not single customers' orders.")
        customers = read_sequences(self.data)
        left_out = set(self.left_out) & set(customers.names.to_pylist())
        rules = mine_sequence_rules(customers, exclude=left_out).significant()
        if not (findings := next_findings(rules, "customers", most=_FEW)):
            return part._replace(
                lead=f"Among {counted(len(customers), 'customer')}, no purchase leads to another "
                "so often that chance, a launch or a season could not explain it."
            )
        lead = "Customers buy these in this order far more often than the other way round."
        return part._replace(
            lead=lead, findings=findings, tables=[table_of(rules, _ROWS, "customers")]
        )


def spelt(day: datetime) -> str:
    return f"{day.day} {day:%B %Y}"
