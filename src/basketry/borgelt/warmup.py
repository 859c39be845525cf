"""Compiling the command's own kernels ahead of use."""

import tempfile
from pathlib import Path

from basketry.borgelt.arguments import parse
from basketry.borgelt.job import carry_out


def warm_up() -> None:
    with tempfile.TemporaryDirectory() as folder:
        baskets = Path(folder, "baskets")
        baskets.write_text("a b\na\n")
        carry_out(parse([str(baskets), str(Path(folder, "rules"))]))
