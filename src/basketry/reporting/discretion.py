"""Notes and settings as they may leave the building.

Notes quote titles, footers and rows of the source, and settings name the items that were left out.
A page repeats only what it shows anyway.
"""

import re
from collections.abc import Set

from basketry.common.errors import counted
from basketry.results import Origin
from basketry.results.display import label, printable, telling_settings

_LITERAL = r"""(?<!\w)b?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_QUOTATION = re.compile(rf"{_LITERAL}(?:, {_LITERAL})*(?:, \.\.\.)?")
_FIRST_SENTENCE = re.compile(rf"(?>{_LITERAL}|.)*?(?:(?<!\.)\.(?= [\w-])|$)")


def notes_of(origin: Origin, items: Set[object]) -> list[str]:
    """The notes, without quotations of anything but these items and their columns."""
    columns = {item.partition("=")[0] for item in items if isinstance(item, str)}
    harmless = set(map(repr, {*items, *columns}))

    def vetted(quotation: re.Match[str]) -> str:
        return quotation[0] if harmless >= set(re.findall(_LITERAL, quotation[0])) else "[…]"

    return [printable(_QUOTATION.sub(vetted, note)) for note in origin.discreet_notes]


def facts_of(notes: list[str]) -> list[str]:
    """Each note's first sentence. The rest is advice on options, which a reader cannot take."""
    return [fact[0] for fact in map(_FIRST_SENTENCE.match, notes) if fact]


def settings_of(origin: Origin, items: Set[object]) -> dict[str, str]:
    """The options in force. A list of other items than these is given by its length."""

    def vetted(value: object) -> str:
        if not isinstance(value, list):
            return str(value)
        few_and_known = len(value) <= 5 and items >= set(value)
        return ", ".join(map(label, value)) if few_and_known else counted(len(value), "item")

    given = telling_settings(origin.settings)
    return {name: printable(vetted(value)) for name, value in given.items() if value is not None}
