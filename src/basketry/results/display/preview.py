"""Tables for people to read, as plain text, in a terminal or in a notebook."""

import html
import io
from collections.abc import Container, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa

from basketry.common.errors import label, printable
from basketry.data.sequences.tokens import spelled
from basketry.results.display.summary import Summary

if TYPE_CHECKING:
    from rich.table import Table

_SHARES = ("support", "confidence", "reverse", "hit_rate")
_HIDDEN = ("antecedent_count", "consequent_count")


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
        case [list(), *_]:
            return in_order(value)
        case list():
            return ", ".join(map(label, value)) or "(anything)"
    return value if isinstance(value, str) else label(_as_id(value))


def in_order(events: Sequence[Any]) -> str:
    """A pattern, in which an item that has an arrow of its own stands in quotes."""

    def marked(item: object) -> object:
        return repr(item) if isinstance(item, str) and "→" in item and label(item) == item else item

    return spelled([list(map(marked, event)) for event in events])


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


def as_text(summary: Summary, preview: Preview) -> str:
    from rich.console import Console

    page = io.StringIO()
    width = 60 + 14 * len(preview.columns)
    Console(file=page, width=width, color_system=None, force_jupyter=False).print(as_rich(preview))
    lines = [*summary.lines, "", *page.getvalue().splitlines(), preview.footer]
    return "\n".join(map(str.rstrip, lines)).rstrip()


def as_html(summary: Summary, preview: Preview | None) -> str:
    def element(tag: str, text: str, numeric: bool = False) -> str:
        side = "right" if numeric else "left"
        return f'<{tag} style="text-align:{side}">{html.escape(text)}</{tag}>'

    headline, *details = summary.lines
    parts = [element("strong", headline), *(element("div", line) for line in details)]
    if preview:
        columns = [
            [element("th", header, numeric), *(element("td", cell, numeric) for cell in cells)]
            for header, cells, numeric in preview.columns
        ]
        header, *rows = (f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns, strict=True))
        parts.append(f"<table><thead>{header}</thead><tbody>{''.join(rows)}</tbody></table>")
        parts.append(element("div", preview.footer))
    # These classes keep a notebook from typesetting what stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
