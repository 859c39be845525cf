"""The `basketry` command. Libraries load inside each command, so that --help is quick."""

import signal
import sys


class _WithoutPandas:
    """Arrow imports pandas, if it can, just to ask whether a value is a frame. None here is."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def main() -> None:
    from basketry.cli.app import app

    sys.meta_path.insert(0, _WithoutPandas())
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # Removes drafts.
    app(prog_name="basketry")
