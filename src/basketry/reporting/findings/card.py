"""A finding, and the words and numbers that all kinds share."""

from collections.abc import Sequence
from typing import NamedTuple

from basketry.common.errors import series
from basketry.plot.parts.text import number

CARDS = 6
TIMES = "\N{MULTIPLICATION SIGN}"
_NAMED = 6


class Audience(NamedTuple):
    unit: str
    """What to call the transactions, in the plural."""
    subject: str
    """What they are: a `shop`'s, a `table`'s or `text`. Only a shop can be told what to offer."""

    @property
    def is_shop(self) -> bool:
        return self.subject == "shop"


class Bar(NamedTuple):
    label: str
    share: float
    text: str


class Finding(NamedTuple):
    sides: list[list[str]]
    figure: str
    meaning: str
    sentence: str
    bars: Sequence[Bar] = ()
    between: str = "→"
    """What stands between the sides."""
    items: Sequence[int] = ()
    """The codes that pressing it picks in the explorer."""
    action: str = ""
    evidence: str = ""
    """The sentence in a few words, to follow the action in a summary."""
    assurance: str = ""
    """What it has survived."""
    warnings: Sequence[str] = ()


def shortlist(names: list[str]) -> list[str]:
    more = f"{len(names) - _NAMED + 1} more"
    return names if len(names) <= _NAMED else [*names[: _NAMED - 1], more]


def listed(names: list[str]) -> str:
    return series(shortlist(names), "and") or "anything"


def percent(share: float) -> str:
    """Whole percents, except where those would blur a small share or claim certainty."""
    rough = 0.095 <= share < 0.99 or share in (0, 1)
    return f"{share:.0%}" if rough else number("support", share)


def bar(label: str, share: float) -> Bar:
    return Bar(label, share, percent(share))


def bars_of(values: dict[str, float], spell: str = "{:,.0f}") -> list[Bar]:
    """The longest fills its row."""
    most = max(values.values()) or 1
    return [Bar(label, value / most, spell.format(value)) for label, value in values.items()]


def times(ratio: float) -> str:
    return (f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.{1 if ratio >= 1.1 else 2}f}") + TIMES


def money(amount: float) -> str:
    return f"{amount:,.{0 if abs(amount) >= 100 else 2}f}"
