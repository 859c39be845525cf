"""Options that filter, prune and sort a result once it has been found."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from basketry.cli.commands import Bounds
from basketry.cli.options import as_items
from basketry.cli.output import PatternOutput
from basketry.common.errors import InputError, option, unknown

if TYPE_CHECKING:
    from basketry.results import Rules
    from basketry.results.patterns import Patterns

_ADJUSTED = ("expected_count", "adjusted_lift", "adjusted_p")
_VALUED = ("revenue", "extra_revenue", "audience", "opportunity")

afterwards = partial(
    typer.Option,
    rich_help_panel="Afterwards (--min-NAME and --max-NAME bound any measure or count)",
)


@dataclass(frozen=True)
class Refining:
    """For itemsets and rules alike."""

    bounds: Bounds = None
    contains: Annotated[
        list[str] | None, afterwards(metavar="ITEM", help="Keep rows with this item. Repeatable.")
    ] = None
    sort: Annotated[
        list[str] | None,
        afterwards(metavar="NAME", help="Sort by a column or measure, best first. Repeatable."),
    ] = None
    ascending: Annotated[bool, afterwards("--ascending", help="Sort from the lowest.")] = False

    @property
    def is_asked(self) -> bool:
        return any(vars(self).values())

    @property
    def limits(self) -> dict[str, Any]:
        limits = {}
        for name, _, value in (bound.partition("=") for bound in self.bounds or ()):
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
        conditions = self.limits | as_items(result.origin.names, **self.item_conditions())
        if conditions:
            result = result.filter(**conditions)
        if self.sort:
            return result.sort(*self.sort, descending=False if self.ascending else None)
        if self.ascending:
            raise InputError("--ascending needs --sort, to say by what.")
        return result

    def item_conditions(self) -> dict[str, list[str] | None]:
        return {"contains": self.contains}


@dataclass(frozen=True)
class RuleRefining(Refining):
    antecedent_has: Annotated[
        list[str] | None, afterwards(metavar="ITEM", help="The same for the antecedent alone.")
    ] = None
    consequent_has: Annotated[
        list[str] | None, afterwards(metavar="ITEM", help="The same for the consequent alone.")
    ] = None
    significant: Annotated[
        bool,
        afterwards(
            "--significant", help="Keep rules that neither chance nor basket size explains."
        ),
    ] = False
    alpha: Annotated[float | None, afterwards(help="That test's level. Default: 0.05.")] = None
    correction: Annotated[
        str | None,
        afterwards(metavar="NAME", help="Its correction: search, holm, bonferroni, fdr or none."),
    ] = None
    given: Annotated[
        list[str] | None,
        afterwards(
            metavar="NAME", help="Allow for this attribute beside size, or for none. Repeatable."
        ),
    ] = None
    adjust: Annotated[
        bool, afterwards("--adjust", help="Add the lift among baskets of like size.")
    ] = False
    with_value: Annotated[
        bool, afterwards("--with-value", help="Add what each rule brings in, and rank by that.")
    ] = False
    non_redundant: Annotated[
        bool, afterwards("--non-redundant", help="Drop rules that are no better than simpler ones.")
    ] = False
    measure: Annotated[
        list[str] | None,
        afterwards(metavar="NAME", help="Add a column for a measure, or for all. Repeatable."),
    ] = None

    @property
    def is_asked(self) -> bool:
        """Whether a step needs the whole result. Measures can be added batch by batch."""
        return any(
            value not in (None, False) for value in (vars(self) | {"measure": None}).values()
        )

    def check(self, kind: "type[Patterns]", *extra: str) -> None:
        if self.given and not (self._is_tested or self.adjust or self.with_value):
            raise InputError("--given needs --significant, --adjust or --with-value.")
        super().check(kind, *extra, *_ADJUSTED * self.adjust, *_VALUED * self.with_value)
        for name in self.measure or ():
            if name not in ("all", *kind.all_measures):
                raise unknown("measure", name, kind.all_measures)

    @property
    def _is_tested(self) -> bool:
        return bool(self.significant or self.alpha is not None or self.correction)

    def apply(self, result: "Patterns") -> "Patterns":
        """Test and prune first, so that a filter does not change what those compare with."""
        given = None if self.given == ["none"] else self.given or "size"
        if self._is_tested:
            alpha = 0.05 if self.alpha is None else self.alpha
            result = _rules(result, "significant").significant(alpha, self.correction, given)
        if self.non_redundant:
            result = _rules(result, "non_redundant").non_redundant()
        if self.adjust:
            result = _rules(result, "adjust").adjust(given=given)
        if self.with_value:
            result = _rules(result, "with_value").with_value(given=given)
        result = super().apply(result)
        used = [*(self.sort or ()), *(name[4:] for name in self.limits)]
        shown = [name for name in used if name in result.all_measures and name != "support"]
        if shown := [*(self.measure or ()), *shown]:
            result = _rules(result, "measure").with_measures(*(() if "all" in shown else shown))
        return result

    def item_conditions(self) -> dict[str, list[str] | None]:
        sides = {"antecedent_has": self.antecedent_has, "consequent_has": self.consequent_has}
        return super().item_conditions() | sides


def present(result: "Patterns", refining: Refining, output: PatternOutput) -> None:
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
        raise InputError(f"{option(needed_by)} applies to rules, and these are itemsets.")
    return cast("Rules", result)
