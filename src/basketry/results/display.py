"""Summaries and tables for people to read, as plain text, in a terminal or in a notebook."""

import html
import io
import json
import unicodedata
from collections.abc import Container, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa

from basketry.common.errors import counted, quoted, spell
from basketry.common.notes import discreet
from basketry.common.threads import spans
from basketry.data.arrow import from_numpy
from basketry.data.fees import fees_and_placeholders
from basketry.data.rows import slice_rows
from basketry.kernels.arrays import Flags
from basketry.results.filtering import flagged_in
from basketry.results.origin import Origin

if TYPE_CHECKING:
    from rich.table import Table

    from basketry.results.patterns import Patterns
    from basketry.results.result import Result

_ROWS = 10
_LISTED = 5
_NAMED = 3
_ROWS_AT_A_TIME = 1 << 18
_SUSPECTED = "What looks like"
_SHARES = ("support", "confidence", "reverse", "hit_rate")
_HIDDEN = ("antecedent_count", "consequent_count")
# Controls, line breaks, and the marks that reverse the direction of the text around them.
_UNSAFE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
_UNSAFE_DIRECTIONS = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


class Summary(NamedTuple):
    headline: str
    settings: str
    notes: list[str]

    @property
    def lines(self) -> list[str]:
        return [line for line in (self.headline, self.settings, *self.notes) if line]


class Column(NamedTuple):
    header: str
    cells: list[str]
    numeric: bool

    @property
    def heading(self) -> str:
        """The header, on two lines if it is long."""
        is_long = len(self.header) > 11 or self.header.startswith("mined_")
        return self.header.replace("_", "_\n", 1) if is_long else self.header


class Preview(NamedTuple):
    """The first lines of a table, and how many rows of the result they leave out."""

    columns: list[Column]
    left_out: int
    legend: str = ""

    @property
    def more(self) -> str:
        return f"… and {self.left_out:,} more." if self.left_out else ""

    @property
    def footer(self) -> str:
        return f"{self.more} {self.legend}".strip()


def printable(text: str) -> str:
    """The text with an escape in place of each character that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(
        ascii(char)[1:-1]
        if unicodedata.category(char) in _UNSAFE_CATEGORIES
        or unicodedata.bidirectional(char) in _UNSAFE_DIRECTIONS
        else char
        for char in text
    )


def label(item: object) -> str:
    """An item as it stands in a list: in quotes, if it would otherwise read as several."""
    text = item.decode(errors="backslashreplace") if isinstance(item, bytes) else str(item)
    return json.dumps(text, ensure_ascii=False) if "," in text or text[:1] == '"' else text


def summarize(result: "Result", rows: int, to_pass_on: bool = False) -> Summary:
    """Describe a result of this many rows, of which `result` may be just the last batch."""
    origin = result.origin
    data = f"{counted(origin.transactions, 'transaction')} of "
    data += counted(origin.distinct_items, "item")
    settings = {
        name: [*value[:_LISTED], "…"] if isinstance(value, list) and value[_LISTED:] else value
        for name, value in telling_settings(origin.settings).items()
    }
    notes = current_notes(result) if rows == len(result) else origin.all_notes
    return Summary(
        f"{result.size_in_words(rows)} from {data}",
        printable(spell(**settings)),
        [printable(discreet(note) if to_pass_on else note) for note in notes],
    )


def current_notes(result: "Result") -> list[str]:
    """The notes, with one on fees that is made only now, so that it holds for just these rows."""
    from basketry.results.patterns import Patterns

    notes = [note for note in result.origin.all_notes if not note.startswith(_SUSPECTED)]
    if isinstance(result, Patterns) and len(result):
        tally = FeeTally(result.origin)
        if holding := tally.add(result):
            notes.append(tally.note(f"{holding:,} of {counted(len(result), *result.noun)}"))
    return notes


class FeeTally:
    """How many rows of a result hold each fee or placeholder, added up over its batches."""

    def __init__(self, origin: Origin) -> None:
        self._origin = origin
        self._suspects = fees_and_placeholders(origin.names, origin.distinct_items)
        self._flags: Flags = self._suspects.fees | self._suspects.placeholders
        self._uses = np.zeros(len(origin.names), np.int64)
        if isinstance(asked_for := origin.settings.get("include"), list):
            for code in np.flatnonzero(self._flags).tolist():
                self._flags[code] = origin.names[code].as_py() not in asked_for

    def __bool__(self) -> bool:
        return bool(self._uses.any())

    def add(self, batch: "Patterns") -> int:
        """Take in a batch, and tell how many of its rows hold any."""
        if not self._flags.any():
            return 0
        holding = 0
        for start, stop in spans(len(batch), _ROWS_AT_A_TIME):
            sides = [slice_rows(side, start, stop) for side in batch.sides]
            for _, items in sides:
                self._uses += np.bincount(items[self._flags[items]], minlength=len(self._uses))
            holding += int(np.count_nonzero(sum(flagged_in(side, self._flags) for side in sides)))
        return holding

    def note(self, where: str) -> str:
        found = np.flatnonzero(self._uses)
        commonest = found[np.argsort(-self._uses[found], kind="stable")[:_NAMED]]
        names = self._origin.names.take(from_numpy(commonest)).to_pylist()
        kinds = zip(("a fee", "a placeholder"), self._suspects, strict=True)
        what = " or ".join(kind for kind, flags in kinds if flags[found].any())
        more = f" and {len(found) - _NAMED:,} more" * (len(found) > _NAMED)
        way_out = (
            f"Reading with {spell(missing=names)}"
            if "min_utility" in self._origin.settings
            else f"Mining with {spell(exclude=names)}"
        )
        them = "those named" if more else "them" if names[1:] else "it"
        return (
            f"{_SUSPECTED} {what} is in {where}: {quoted(names)}{more}. "
            f"{way_out} leaves {them} out."
        )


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


def preview_of(first_rows: pa.Table, total: int, labels: Container[str] = ()) -> Preview:
    """`labels` are the columns that identify something. Numbers in any other are figures."""
    columns = [
        column_of(name, first_rows[name].to_pylist(), is_label=name in labels)
        for name in first_rows.column_names
        if name.removeprefix("mined_") not in _HIDDEN
    ]
    return Preview(columns, total - len(first_rows))


def column_of(name: str, values: list[Any], is_label: bool = False) -> Column:
    numeric = not any(isinstance(value, list | dict | str | bytes) for value in values)
    cells = [_in_full(value) if is_label else _figure(name, value) for value in values]
    return Column(printable(name), list(map(printable, cells)), numeric)


def _in_full(value: object) -> str:
    """A name, an id or a set, of which no digit is grouped or rounded away."""
    match value:
        case None:
            return ""
        case dict():
            return ", ".join(label(_as_id(part)) for part in value.values())
        case list():
            return ", ".join(map(label, value)) or "(anything)"
    return value if isinstance(value, str) else label(_as_id(value))


def _as_id(value: object) -> object:
    """Integer ids turn into floats when a frame pads them with NaN."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _figure(column: str, value: object) -> str:
    match value:
        case float() if value != value:
            return "n/a"
        case float() if column.removeprefix("mined_") in _SHARES:
            return percent(value)
        case float():
            return f"{value:,.0f}" if abs(value) >= 999.5 else f"{value:#.3g}".rstrip(".")
        case int() if not isinstance(value, bool):
            return f"{value:,}"
    return _in_full(value)


def percent(share: float) -> str:
    if 0 < share < 0.01:
        return f"{100 * share:#.2g}%"
    return f"{min(share, 0.999) if share < 1 else share:.1%}"  # Only certainty reads as 100%.


def as_rich(preview: Preview) -> "Table":
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in preview.columns:
        table.add_column(
            Text(column.heading),
            justify="right" if column.numeric else "left",
            style="" if column.numeric else "cyan",
            no_wrap=column.numeric,
            overflow="fold",
        )
    for cells in zip(*(column.cells for column in preview.columns), strict=True):
        table.add_row(*map(Text, cells))
    return table


def as_text(result: "Result") -> str:
    from rich.console import Console

    if not len(result):
        return result.summary()
    preview, page = result.preview(_ROWS), io.StringIO()
    width = 60 + 14 * len(preview.columns)
    Console(file=page, width=width, color_system=None, force_jupyter=False).print(as_rich(preview))
    lines = [result.summary(), "", *page.getvalue().splitlines(), preview.footer]
    return "\n".join(map(str.rstrip, lines)).rstrip()


def as_html(result: "Result") -> str:
    def element(tag: str, text: str, numeric: bool = False) -> str:
        side = "right" if numeric else "left"
        return f'<{tag} style="text-align:{side}">{html.escape(text)}</{tag}>'

    headline, *details = summarize(result, len(result)).lines
    parts = [element("strong", headline), *(element("div", line) for line in details)]
    if len(result):
        preview = result.preview(_ROWS)
        columns = [
            [element("th", header, numeric), *(element("td", cell, numeric) for cell in cells)]
            for header, cells, numeric in preview.columns
        ]
        header, *rows = (f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns, strict=True))
        parts.append(f"<table><thead>{header}</thead><tbody>{''.join(rows)}</tbody></table>")
        parts.append(element("div", preview.footer))
    # These classes keep a notebook from typesetting what stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
