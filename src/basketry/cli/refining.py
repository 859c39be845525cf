"""Options that filter, prune and sort a result once it has been found."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from basketry.cli.options import typed_items
from basketry.cli.output import Output
from basketry.common.errors import InputError, option, unknown
from basketry.options.declaration import Options, declared

if TYPE_CHECKING:
    from basketry.results import Rules
    from basketry.results.patterns import Patterns

_ADJUSTED = ("expected_count", "adjusted_lift", "adjusted_p")
_VALUED = ("revenue", "extra_revenue", "audience", "opportunity")

AFTER = "Afterwards (--min-NAME and --max-NAME bound any measure or count)"


def _flag(help: str) -> Any:
    return declared(help, AFTER, False)


def _repeated(help: str, what: str = "NAME") -> Any:
    return declared(help, AFTER, metavar=f"{what}...")


@dataclass(frozen=True, kw_only=True)
class Refining(Options):
    """For itemsets and rules alike."""

    bound: list[str] | None = _repeated("")
    """Each --min-NAME X or --max-NAME X that the command does not declare, as min_NAME=X."""
    contains: list[str] | None = _repeated("Keep rows with this item.", "ITEM")
    sort: list[str] | None = _repeated("Sort by a column or measure, best first.")
    ascending: bool = _flag("Sort from the lowest.")

    @property
    def is_asked(self) -> bool:
        """Whether a step needs the whole result. Measures can be added batch by batch."""
        return bool(self.chosen().keys() - {"measure"})

    @property
    def limits(self) -> dict[str, Any]:
        limits = {}
        for name, _, value in (bound.partition("=") for bound in self.bound or ()):
            try:
                limits[name] = float(value)
            except ValueError:
                raise InputError(f"{option(name)} must be a number, not {value!r}.") from None
        return limits

    def check(self, kind: "type[Patterns]", *extra: str) -> None:
        """Refuse a misspelt name before mining, which may take long."""
        known = [*kind.tally_names, "length", *kind.all_measures, *extra]
        for name in self.limits:
            if name[4:] not in known:
                choices = [option(name[:4] + one) for one in known]
                raise unknown("option", option(name), choices)
        for name in self.sort or ():
            if name not in (*known, *kind.side_names):
                raise unknown("column or measure", name, [*known, *kind.side_names])

    def apply(self, result: "Patterns") -> "Patterns":
        conditions = self.limits | typed_items(result.origin.names, self)
        if conditions:
            result = result.filter(**conditions)
        if self.sort:
            return result.sort(*self.sort, descending=False if self.ascending else None)
        if self.ascending:
            raise InputError("--ascending needs --sort, to say by what.")
        return result


@dataclass(frozen=True, kw_only=True)
class SequenceRuleRefining(Refining):
    """What all rules have. Those without order have more."""

    antecedent_has: list[str] | None = _repeated("The same for the antecedent alone.", "ITEM")
    consequent_has: list[str] | None = _repeated("The same for the consequent alone.", "ITEM")
    significant: bool = _flag("Keep rules whose order neither chance nor the calendar explains.")
    alpha: float | None = declared("That test's level. Default: 0.05.", AFTER)
    correction: str | None = declared(
        "Its correction: search, holm, bonferroni, fdr or none.", AFTER, metavar="NAME"
    )
    measure: list[str] | None = _repeated("Add a column for a measure, or for all.")

    def check(self, kind: "type[Patterns]", *extra: str) -> None:
        super().check(kind, *extra)
        for name in self.measure or ():
            if name not in ("all", *kind.all_measures):
                raise unknown("measure", name, kind.all_measures)

    @property
    def _is_tested(self) -> bool:
        return bool(self.significant or self.alpha is not None or self.correction)

    def _judged(self, result: "Patterns", **given: Any) -> "Patterns":
        if not self._is_tested:
            return result
        alpha = 0.05 if self.alpha is None else self.alpha
        return _rules(result, "significant").significant(alpha, self.correction, **given)

    def apply(self, result: "Patterns") -> "Patterns":
        """Test and prune first, so that a filter does not change what those compare with."""
        result = super().apply(self._judged(result))
        used = [*(self.sort or ()), *(name[4:] for name in self.limits)]
        shown = [name for name in used if name in result.all_measures and name != "support"]
        if shown := [*(self.measure or ()), *shown]:
            result = _rules(result, "measure").with_measures(*(() if "all" in shown else shown))
        return result


@dataclass(frozen=True, kw_only=True)
class RuleRefining(SequenceRuleRefining):
    significant: bool = _flag("Keep rules that neither chance nor basket size explains.")
    given: list[str] | None = _repeated("Allow for this attribute beside size, or for none.")
    adjust: bool = _flag("Add the lift among baskets of like size.")
    with_value: bool = _flag("Add what each rule brings in, and rank by that.")
    non_redundant: bool = _flag("Drop rules that are no better than simpler ones.")

    def check(self, kind: "type[Patterns]", *extra: str) -> None:
        if self.given and not (self._is_tested or self.adjust or self.with_value):
            raise InputError("--given needs --significant, --adjust or --with-value.")
        super().check(kind, *extra, *_ADJUSTED * self.adjust, *_VALUED * self.with_value)

    def _judged(self, result: "Patterns", **_: Any) -> "Patterns":
        if result.is_ordered:
            for name in sorted(self.chosen().keys() - SequenceRuleRefining.declarations().keys()):
                raise InputError(f"{option(name)} does not apply to {result.noun[1]}.")
            return super()._judged(result)
        given = None if self.given == ["none"] else self.given or "size"
        result = super()._judged(result, given=given)
        if self.non_redundant:
            result = _rules(result, "non_redundant").non_redundant()
        if self.adjust:
            result = _rules(result, "adjust").adjust(given=given)
        if self.with_value:
            result = _rules(result, "with_value").with_value(given=given)
        return result


def present(result: "Patterns", refining: Refining, output: Output) -> None:
    """Refine a whole result and deliver it. Where only its first rows are seen, the best lead."""
    result, order = refining.apply(result), ", then ".join(refining.sort or ())
    if not order and output.shows_the_best:
        order = result.usual_order
        if not output.is_page or output.head is not None:  # A report picks its own rows.
            result = result.sort(order)
        if (
            output.is_table
            and order in result.all_measures
            and order not in ("leverage", "support")
        ):
            result = _rules(result, "by").with_measures(order)
    output.deliver([result], order)


def _rules(result: "Patterns", needed_by: str) -> "Rules":
    if len(result.sides) < 2:
        raise InputError(f"{option(needed_by)} applies to rules, and these are {result.noun[1]}.")
    return cast("Rules", result)
