"""What a result says about itself: its size, its settings and its notes."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from basketry.common.errors import counted, printable, spell
from basketry.common.notes import worded
from basketry.patterns.origin import Origin

_LISTED = 5


class Summary(NamedTuple):
    headline: str
    settings: str
    notes: list[str]

    @classmethod
    def of(cls, size: str, origin: Origin, notes: Iterable[str]) -> "Summary":
        data = f"{counted(origin.transactions, origin.unit)} of "
        settings = {
            name: [*value[:_LISTED], "…"] if isinstance(value, list) and value[_LISTED:] else value
            for name, value in telling_settings(origin.settings).items()
        }
        return cls(
            f"{size} from {data}{counted(origin.distinct_items, 'item')}",
            printable(spell(**settings)),
            [printable(worded(note)) for note in notes],
        )

    @property
    def lines(self) -> list[str]:
        return [line for line in (self.headline, self.settings, *self.notes) if line]


def telling_settings(settings: Mapping[str, object]) -> dict[str, object]:
    """The settings that are worth a reader's time: all but the defaults that leave nothing out."""
    ties_items = "max_consequent" in settings or settings.get("kind") == "hyperedges"
    plain: dict[str, object] = {
        "algorithm": "auto",
        "by": "leverage",
        "kind": "frequent",
        "min_confidence": 0,
        "min_length": 2 if ties_items else 1,
        "redundant": settings.get("min_count") is not None,
        "support_of": "rule",
    }
    return {
        name: value
        for name, value in settings.items()
        if value not in (None, [], plain.get(name)) or name == "max_consequent"
    }
