"""Exact, fast frequent itemsets and association rules, from raw export to recommendations."""

from importlib import import_module
from typing import TYPE_CHECKING

from basketry.common.errors import BasketryError as BasketryError
from basketry.common.errors import InputError as InputError
from basketry.common.errors import TooManyResults as TooManyResults

if TYPE_CHECKING:
    from basketry.analysis.comparing.comparer import compare as compare
    from basketry.analysis.recommender.fitting import recommender as recommender
    from basketry.analysis.recommender.model import Recommender as Recommender
    from basketry.analysis.substitutes import substitutes as substitutes
    from basketry.data import Transactions as Transactions
    from basketry.data.sequences.container import Sequences as Sequences
    from basketry.mining import mine_hyperedges as mine_hyperedges
    from basketry.mining import mine_itemsets as mine_itemsets
    from basketry.mining import mine_rules as mine_rules
    from basketry.mining import mine_utility_itemsets as mine_utility_itemsets
    from basketry.mining import survey as survey
    from basketry.mining.sequences.miner import mine_sequence_rules as mine_sequence_rules
    from basketry.mining.sequences.miner import mine_sequences as mine_sequences
    from basketry.mining.tracking.tracker import Tracker as Tracker
    from basketry.mining.tracking.tracker import track as track
    from basketry.reading import read as read
    from basketry.reading import read_documents as read_documents
    from basketry.reading import scan as scan
    from basketry.reading.sequences.reader import read_sequences as read_sequences
    from basketry.reporting import report as report
    from basketry.results import Itemsets as Itemsets
    from basketry.results import Rules as Rules
    from basketry.results.differences import Differences as Differences
    from basketry.results.sequences.patterns import SequencePatterns as SequencePatterns
    from basketry.results.sequences.rules import SequenceRules as SequenceRules
    from basketry.results.substitutes import Substitutes as Substitutes

# Names load on first use, so that importing the package or asking for --help costs no Numba.
_HOMES = {
    "Differences": "results.differences",
    "Itemsets": "results",
    "Recommender": "analysis.recommender.model",
    "Rules": "results",
    "SequencePatterns": "results.sequences.patterns",
    "SequenceRules": "results.sequences.rules",
    "Sequences": "data.sequences.container",
    "Substitutes": "results.substitutes",
    "Tracker": "mining.tracking.tracker",
    "Transactions": "data",
    "compare": "analysis.comparing.comparer",
    "mine_hyperedges": "mining",
    "mine_itemsets": "mining",
    "mine_rules": "mining",
    "mine_sequence_rules": "mining.sequences.miner",
    "mine_sequences": "mining.sequences.miner",
    "mine_utility_itemsets": "mining",
    "read": "reading",
    "read_documents": "reading",
    "read_sequences": "reading.sequences.reader",
    "recommender": "analysis.recommender.fitting",
    "report": "reporting",
    "scan": "reading",
    "substitutes": "analysis.substitutes",
    "survey": "mining",
    "track": "mining.tracking.tracker",
}
_MODULES = ("datasets", "plot")

__all__ = ["BasketryError", "InputError", "TooManyResults", *_HOMES]


def __getattr__(name: str) -> object:
    if name in _HOMES:
        return getattr(import_module(f"basketry.{_HOMES[name]}"), name)
    if name in _MODULES:
        return import_module(f"basketry.{name}")
    if name == "__version__":
        return import_module("importlib.metadata").version("basketry")
    raise AttributeError(f"module 'basketry' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*__all__, *_MODULES])
