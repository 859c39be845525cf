"""Notes and settings as they may leave the building.

Notes quote titles, footers and rows of the source, and settings name the items that were left out.
A page repeats only what it shows anyway.
"""

from collections.abc import Iterable, Mapping, Set

from basketry.common.errors import Wording, counted, label, printable
from basketry.common.notes import discreet, worded
from basketry.results import Origin
from basketry.results.display.summary import telling_settings

_WITHHELD = "[…]"


class _Discreet(Wording):
    def __init__(self, harmless: Set[object]) -> None:
        self._harmless = set(harmless)

    def quote(self, things: Iterable[object], most: int) -> str:
        shown = list(things)
        is_harmless = all(
            isinstance(one, str | int | bytes) for one in shown
        ) and self._harmless.issuperset(shown[:most])
        return super().quote(shown, most) if is_harmless else _WITHHELD

    def call(self, options: Mapping[str, object]) -> str:
        """Lists are of items."""
        return ", ".join(
            f"{name}=[{self.quote(value, 5)}]" if isinstance(value, list) else f"{name}={value!r}"
            for name, value in options.items()
        )


def notes_of(notes: Iterable[str], shown: Set[object], with_advice: bool) -> list[str]:
    """The notes, without quotations of anything but what the page shows."""
    wording = _Discreet(shown)
    return [printable(worded(discreet(note), wording, with_advice=with_advice)) for note in notes]


def settings_of(origin: Origin, items: Set[object]) -> dict[str, str]:
    """The options in force. A list of other items than these is given by its length."""

    def vetted(value: object) -> str:
        if not isinstance(value, list):
            return str(value)
        few_and_known = len(value) <= 5 and items >= set(value)
        return ", ".join(map(label, value)) if few_and_known else counted(len(value), "item")

    given = telling_settings(origin.settings)
    return {name: printable(vetted(value)) for name, value in given.items() if value is not None}
