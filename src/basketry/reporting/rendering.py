"""Filling a template, with its styles and scripts inside it."""

import re
from collections.abc import Iterable
from pathlib import Path

from basketry.common.errors import InputError
from basketry.common.extras import require
from basketry.common.files import FilePath, atomic_output
from basketry.plot.parts import theme
from basketry.plot.parts.text import heading

_HOME = Path(__file__).parent


def check_name(path: FilePath) -> None:
    """Refuse a name that no browser would open, and that may well be the data's."""
    if Path(path).suffix.lower() != ".html":
        raise InputError(f"A page needs a name that ends in .html, which {path} does not.")


def write_page(template: str, path: FilePath, **values: object) -> Path:
    jinja = require("jinja2", "viz")
    environment = jinja.Environment(
        loader=jinja.FileSystemLoader(_HOME / "templates"),
        autoescape=True,
        undefined=jinja.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {"heading": heading, "xy": _coordinates}
    page = environment.get_template(template).render(values, theme=theme, inline=_inline)
    with atomic_output(path) as file:
        file.write(page.encode())
    return Path(path).expanduser()


def _inline(pattern: str) -> str:
    """These files as one text. Scripts then share a scope, so they need not import each other."""
    text = "\n".join(path.read_text("utf-8") for path in sorted(_HOME.glob(pattern)))
    return re.sub(r"^import [^;]*;\n", "", text, flags=re.MULTILINE)


def _coordinates(points: Iterable[complex]) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
