"""Refusals that other options might lift. `inference.suggesting` tries those first."""

from typing import Any

from basketry.common.errors import InputError, wording

Options = dict[str, Any]
"""Some options of `read`."""


def way_to_sequences() -> str:
    return f"Use {wording.get().phrases.get('sequences_call', 'read_sequences()')}."


def way_to_baskets() -> str:
    return f"For baskets, use {wording.get().phrases.get('baskets_call', 'read()')}."


class Doubt(InputError):
    """The reading is probably not what the user means.

    Args:
        cause: What is wrong, which is said first.
        remedies: Options that may put it right, the likeliest first.
        otherwise: What to do if they are not what is meant, which is said last.
    """

    def __init__(self, cause: str, *remedies: Options, otherwise: str = "") -> None:
        super().__init__(f"{cause} {otherwise}".strip())
        self.cause, self.remedies, self.otherwise = cause, remedies, otherwise


class Reread(Exception):
    """No refusal: something has turned up for which the source must be read again, with these."""

    def __init__(self, **fields: Any) -> None:
        super().__init__()
        self.fields = fields


class UnclearLayout(Doubt):
    """The remedies depend on what the columns hold."""
