"""Which figure draws which kind of result."""

from basketry.common.errors import InputError, series
from basketry.data import Dataset
from basketry.results import Itemsets, Result, Rules, Survey
from basketry.results.differences import Differences
from basketry.results.listings import HitRates
from basketry.results.sequences.patterns import SequencePatterns
from basketry.results.sequences.rules import SequenceRules
from basketry.results.substitutes import Substitutes

_FIGURES: dict[type, tuple[str, ...]] = {
    Rules: ("graph", "scatter", "matrix", "value"),
    Itemsets: ("graph", "scatter", "value"),
    SequenceRules: ("flows", "scatter"),
    SequencePatterns: ("flows", "scatter"),
    Differences: ("changes",),
    Substitutes: ("substitutes",),
    HitRates: ("hit_rates",),
    Survey: ("survey",),
    Dataset: ("item_frequency",),
}


def check_kind(given: object, figure: str, what: str, way_in: str) -> None:
    """Refuse what this figure cannot draw, and name those that can."""
    able = next((names for kind, names in _FIGURES.items() if isinstance(given, kind)), ())
    if figure in able:
        return
    kind = type(given).__name__
    if able:
        way_in += f" For {kind}, use {series([f'plot.{name}' for name in able], 'or')}."
    elif isinstance(given, Result):
        way_in += f" There is no figure for {kind}."
    raise InputError(f"plot.{figure} shows {what}, not {kind}. {way_in}")
