"""Measures by name, for the library, the commands and the manual."""

from collections.abc import Callable
from dataclasses import dataclass

from basketry.common.errors import unknown
from basketry.kernels.arrays import Floats
from basketry.measures.contingency import Contingency


@dataclass(frozen=True)
class Measure:
    """A number for each rule. Call it on a `Contingency`."""

    name: str
    meaning: str
    span: str
    """The values that it can take, in words."""
    independent: float | None
    """Its value when the sides are independent, if there is one such value."""
    higher_is_better: bool
    formula: Callable[[Contingency], Floats]

    def __call__(self, table: Contingency) -> Floats:
        return self.formula(table).reshape(table.shape)

    @property
    def description(self) -> tuple[str, str, str, str]:
        """Its row in a list of measures: name, meaning, range and value under independence."""
        meaning = self.meaning + ("" if self.higher_is_better else " Lower is better.")
        return (
            self.name,
            meaning,
            self.span,
            "" if self.independent is None else str(self.independent),
        )


MEASURES: dict[str, Measure] = {}


def measure(
    span: str, *, independent: float | None = None, higher_is_better: bool = True
) -> Callable[[Callable[[Contingency], Floats]], Callable[[Contingency], Floats]]:
    """Register a formula under its own name, with its docstring as the meaning."""

    def register(formula: Callable[[Contingency], Floats]) -> Callable[[Contingency], Floats]:
        name, meaning = formula.__name__, formula.__doc__ or ""
        MEASURES[name] = Measure(name, meaning, span, independent, higher_is_better, formula)
        return formula

    return register


def lookup(name: str) -> Measure:
    """The measure of this name, or an error with the nearest names."""
    if not isinstance(name, str) or name not in MEASURES:
        raise unknown("measure", name, MEASURES)
    return MEASURES[name]
