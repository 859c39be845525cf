"""What recommending learns from the rules' sequences, and the part that saved rules keep."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.errors import InputError
from basketry.data.index.set_index import distinct
from basketry.data.rows import flagged_in, join_rows, lengths_of, offsets_of
from basketry.data.sequences.container import Sequences
from basketry.data.sequences.tokens import items_of
from basketry.data.vocabulary import recode, vocabulary_of
from basketry.judging.sequences.recount import holding, index_of
from basketry.kernels.arrays import Counts, Flags, Floats, Rows
from basketry.kernels.prefixspan import STARTS_EVENT
from basketry.patterns.origin import LEAST_SALES, Origin
from basketry.patterns.sequences import SequenceRuleTable
from basketry.results.recommending.next_event.offers import Offers, Steps, recoded
from basketry.results.recommending.next_event.rates import usual_rates
from basketry.results.recommending.next_event.scoring import HABITS, Scorer, cut_before

_TRIALS, _ITEMS_IN_TRIALS = 4000, 1 << 21
_MOST_KEPT, _LEAST_CUSTOMERS = 50_000, 2


@dataclass(frozen=True, eq=False)
class Model:
    origin: Origin
    """The rules', but with the names of all items here."""
    by_rules: Offers
    usual: Offers
    factors: Floats
    """By habit."""
    steps: Steps | None = None

    @classmethod
    def of(cls, rules: SequenceRuleTable) -> "Model":
        if isinstance(source := rules.origin.source, Sequences):
            return _learned(rules, source)
        if not rules.origin.kept_values:
            raise InputError(
                "These rules do not say what came next, as they were stored without that. "
                "Count it with evaluate(sequences) first."
            )
        try:
            return _loaded(rules, rules.origin.kept_values)
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise InputError(f"The saved rules' kept_values are damaged: {error}") from None

    def as_json(self) -> dict[str, Any]:
        """A rare item stays behind, and so does a step that only one customer took."""
        data = self.origin.source
        assert self.steps is not None and isinstance(data, Sequences)
        is_rare = holding(data, self.origin.names) < LEAST_SALES
        parts = {"by_rules": self.by_rules, "usual": self.usual}
        for name, offers in parts.items():
            is_common = flagged_in(items_of(offers.wholes), is_rare) == 0
            offers = offers.where(is_common & (offers.counts >= _LEAST_CUSTOMERS))
            offers = offers.where(self.steps.customers(offers) >= _LEAST_CUSTOMERS)
            parts[name] = offers.where(_among_most(offers.counts))
        used = np.unique(np.concatenate([one.wholes.items >> 1 for one in parts.values()]))
        code_of = np.zeros(len(self.origin.names), np.int32)
        code_of[used] = np.arange(len(used))
        names = [self.origin.names[code].as_py() for code in used.tolist()]
        values: dict[str, Any] = {
            "items": [name.hex() if isinstance(name, bytes) else name for name in names],
            "factors": self.factors.tolist(),
        }
        for name, (wholes, counts, chances) in parts.items():
            columns = lengths_of(wholes), recoded(wholes, code_of).items, counts, chances
            values[name] = [column.tolist() for column in columns]
        return values


def _among_most(counts: Counts) -> Flags:
    flags = np.zeros(len(counts), bool)
    flags[np.argsort(-counts, kind="stable")[:_MOST_KEPT]] = True
    return flags


def _widened(rules: SequenceRuleTable, more: pa.Array) -> tuple[Origin, Rows]:
    """The rules' origin with these items too, and the rules as patterns in its codes."""
    old = rules.origin.names
    recode(more[:1], old[:1])  # Refuses items of another type.
    names = vocabulary_of(sorted({*old.to_pylist(), *more.to_pylist()}))[0]
    return replace(rules.origin, names=names), recoded(rules.wholes, recode(old, names))


def _learned(rules: SequenceRuleTable, data: Sequences) -> Model:
    origin, wholes = _widened(rules, data.names)
    steps = Steps(index_of(data, origin), recode(data.names, origin.names))
    allowed = origin.offerable_counts()
    is_allowed = np.array([name in allowed for name in origin.names.to_pylist()], bool)
    usual = steps.usual_offers(is_allowed & ~np.logical_or(*origin.suspects()))
    # A sample of steps, and fewer where the histories that lead up to them are long.
    events = np.flatnonzero(steps.has_next) + 1
    lengths, sizes = np.diff(data.offsets), np.diff(data.events.rows.offsets[data.offsets])
    stride = max(len(events) // _TRIALS, int(lengths @ sizes) // _ITEMS_IN_TRIALS) + 1
    tried = np.random.default_rng(0).permutation(events)[::stride]
    scorer = Scorer(origin, usual_rates(usual, len(origin.names)))
    factors = scorer.habit_factors(*cut_before(data, tried, origin))
    return Model(origin, steps.offers_of(wholes), usual, factors, steps)


def _loaded(rules: SequenceRuleTable, values: Mapping[str, Any]) -> Model:
    are_bytes = rules.origin.names.type == pa.binary()
    names = vocabulary_of(map(bytes.fromhex, values["items"]) if are_bytes else values["items"])[0]
    origin, wholes = _widened(rules, names)
    code_of, factors = recode(names, origin.names), np.array(values["factors"], np.float64)
    if factors.shape != (HABITS,) or not (np.isfinite(factors) & (factors > 0)).all():
        raise ValueError(f"they need {HABITS} positive factors")
    if (np.diff(code_of) <= 0).any():
        raise ValueError("their items are out of order")

    def offers_in(name: str) -> Offers:
        lengths, tokens, counts, chances = (np.array(one, np.int64) for one in values[name])
        offsets = offsets_of(lengths)
        if not (
            lengths.shape == counts.shape == chances.shape == (len(lengths),)
            and tokens.shape == (offsets[-1],)
            and ((lengths > 0) & (lengths <= len(tokens)) & (counts > 0)).all()
            and (counts <= chances).all()
            and ((tokens >= 0) & (tokens < 2 * len(names))).all()
            and (tokens[offsets[:-1]] & tokens[offsets[1:] - 1] & STARTS_EVENT).all()
            and ((np.diff(tokens >> 1) > 0) | (tokens[1:] & STARTS_EVENT > 0)).all()
        ):
            raise ValueError(f"the patterns and counts in {name} do not fit")
        return Offers(recoded(Rows(offsets, tokens.astype(np.int32)), code_of), counts, chances)

    saved = offers_in("by_rules")  # Some of the rules may have been filtered out since.
    positions = distinct(join_rows([wholes, saved.wholes]))[1]
    by_rules = saved.where(np.isin(positions[len(rules) :], positions[: len(rules)]))
    return Model(origin, by_rules, offers_in("usual"), factors)
