"""The public miners of sequences."""

from typing import Any

from basketry.common.errors import InputError, option, spell
from basketry.common.notes import Call, Note
from basketry.data.sequences.gaps import Gaps
from basketry.mining.framework.query import Run
from basketry.mining.framework.thresholds import named, ranking_measure, searched
from basketry.mining.sequences.patterns import PatternQuery
from basketry.mining.sequences.rules import SequenceRuleQuery
from basketry.options.declaration import takes
from basketry.options.sequences import SequenceOptions, SequenceRuleOptions, SequenceSearchOptions
from basketry.reading.sequences.reader import read_sequences
from basketry.results.sequences.patterns import SequencePatterns
from basketry.results.sequences.rules import SequenceRules

_BEST_RULE_LENGTH = 3


@takes(SequenceOptions)
def mine_sequences(data: Any, options: SequenceOptions) -> SequencePatterns:
    """Find what happens in a certain order: lists of events that many sequences hold.

    With a support threshold, every such pattern is returned. With none, the most frequent are.

    Args:
        data: `Sequences`, anything that `read_sequences` takes, or transactions that were read with
            a customer and a time.

    Raises:
        InputError: The data or an option cannot be used.
        TooManyResults: The result would not fit. The message names a threshold that does.
    """
    return sequence_run(data, options).whole()


def sequence_run(data: Any, options: SequenceOptions) -> Run[SequencePatterns]:
    query = PatternQuery(kind=options.kind, **_fields(data, options, shortest=1))
    kind = spell(kind=options.kind)
    if options.kind != "frequent" and options.max_gap is not None:
        raise InputError(
            f"{kind} does not go with {option('max_gap')}, under which a pattern can be rarer "
            f"than a longer one that holds it. Use {option('window')}, or leave one of them out."
        )
    is_limited = options.kind == "closed" and not query.gaps.are_free
    if not query.min_count and (options.kind == "maximal" or is_limited):
        kind += " with gaps or a window" * is_limited
        raise InputError(f"{kind} needs {option('min_support')} or {option('min_count')}.")
    notes = _on_skipping(query.gaps)
    if not (query.min_count or options.top):
        fact = f"Looked for the {query.top:,} most frequent patterns."
        notes.append(Note(fact, "Set $top for another number, or $min_support for all above it."))
    return Run.of(query, options, *notes)


@takes(SequenceRuleOptions)
def mine_sequence_rules(data: Any, options: SequenceRuleOptions) -> SequenceRules:
    """Find what comes next: sequences that hold a pattern tend to hold an item after it.

    With a support threshold, every rule that meets the thresholds is returned. With none, the 1,000
    of highest leverage are, among those of up to three items whose consequent is a new item.

    Args:
        data: `Sequences`, anything that `read_sequences` takes, or transactions that were read with
            a customer and a time.

    Raises:
        InputError: The data or an option cannot be used.
        TooManyResults: The result would not fit. The message names a threshold that does.
    """
    return sequence_rule_run(data, options).whole()


def sequence_rule_run(data: Any, options: SequenceRuleOptions) -> Run[SequenceRules]:
    if options.min_length == 1:
        raise InputError(
            f"A sequence rule has two items or more, so {spell(min_length=1)} is void."
        )
    fields = _fields(data, options, shortest=2)
    is_open = fields["min_count"] is None
    if is_open and options.max_length is None:
        fields["max_length"] = max(_BEST_RULE_LENGTH, fields["min_length"])
    floors = {"confidence": options.min_confidence, "lift": options.min_lift}
    query = SequenceRuleQuery(
        consequent=named(fields["data"], options.consequent),
        floors={name: floor for name, floor in floors.items() if floor},
        by=SequenceRules.known_measure(ranking_measure(options.by, is_open, fields["top"])).name,
        repeats=not is_open if options.repeats is None else bool(options.repeats),
        **fields,
    )
    notes = [_limits_of_best(query)] if is_open else []
    return Run.of(query, options, *_on_skipping(query.gaps), *notes)


def _fields(data: Any, options: SequenceSearchOptions, shortest: int) -> dict[str, Any]:
    if options.trace and not options.is_levelwise:
        raise InputError(f"{option('trace')} needs {spell(algorithm='gsp')}.")
    gaps = Gaps.of(vars(options))
    gaps.check(data := read_sequences(data))
    own = {"gaps": gaps, "is_levelwise": options.is_levelwise, "trace": options.trace}
    return searched(data, options, shortest) | own


def _on_skipping(gaps: Gaps) -> list[str]:
    if gaps.max_gap == 1:
        return []
    return [
        Note(
            "Other events may lie between a pattern's own.",
            "$next rules that out.",
            next=Call(max_gap=1),
        )
    ]


def _limits_of_best(query: SequenceRuleQuery) -> Note:
    best = "strongest rules (by leverage)" if query.by == "leverage" else "most frequent rules"
    new = "" if query.repeats else " that lead to a new item"
    return Note(
        f"Looked for the {query.top:,} {best} of up to {query.max_length} items{new}.",
        "Change that with $top, $max_length or $repeats, or set $min_support to get every rule.",
    )
