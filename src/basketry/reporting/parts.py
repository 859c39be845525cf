"""A part of a page: a question, its findings, and the rows behind them."""

from collections.abc import Sequence
from typing import NamedTuple

from basketry.analysis.recommender.model import Recommender
from basketry.common.errors import InputError
from basketry.reporting.findings.card import Audience, Finding
from basketry.reporting.findings.changes import change_findings
from basketry.reporting.findings.instead import substitute_findings
from basketry.reporting.findings.order import next_findings, pattern_findings
from basketry.reporting.listing import Table, table_of
from basketry.results import Result
from basketry.results.differences import Differences
from basketry.results.listings import HitRates
from basketry.results.sequences.patterns import SequencePatterns
from basketry.results.sequences.rules import SequenceRules
from basketry.results.substitutes import Substitutes

INSTEAD, CHANGED, NEXT = "What is bought instead", "What changed", "What comes next"


class Part(NamedTuple):
    anchor: str
    title: str
    lead: str
    """What was looked at or, with no findings, why there are none."""
    findings: Sequence[Finding] = ()
    warning: str = ""
    tables: Sequence[Table] = ()


def part_of(result: Result, audience: Audience, rows: int) -> Part:
    """The only part of the page of a result that has no explorer."""
    unit, without = audience.unit, []
    match result:
        case Substitutes():
            title, findings = INSTEAD, substitute_findings(result, audience)
        case Differences() if by := result.origin.settings.get("by"):
            title, findings = f"What differs by {by}", change_findings(result, audience)
        case Differences():
            title, without = CHANGED, ["group"]
            findings = change_findings(
                result, audience, ("in the first data", "in the second data")
            )
        case SequenceRules():
            title, findings = NEXT, _tested(result, unit)
            result = result.sort(result.usual_order)
        case SequencePatterns():
            title, findings = "What happens in order", pattern_findings(result, unit)
            result = result.sort(result.usual_order)
        case Recommender() | HitRates():
            title = "What to offer" if isinstance(result, Recommender) else "How well it recommends"
            table = table_of(result, rows, unit)
            return Part("findings", title, result.origin.notes[0], tables=[table])
        case _:
            raise InputError(
                f"There is no report of {result.noun[1]}. Write an .xlsx or .csv file."
            )
    lead = "" if findings else "No row here is sound enough to lead with."
    return Part("findings", title, lead, findings, tables=[table_of(result, rows, unit, *without)])


def _tested(rules: SequenceRules, unit: str) -> list[Finding]:
    if rules.origin.source is None:
        return next_findings(
            rules, unit, "Whether the order is more than chance was not checked here"
        )
    sound = next_findings(rules.significant(), unit)
    return sound or next_findings(rules, unit, "The order could be chance, or the calendar")
