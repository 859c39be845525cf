"""The `basketry` command. Libraries load inside each command, so that --help is quick."""

from basketry.common.process import prepare_process


def main() -> None:
    prepare_process()
    from basketry.cli.app import app

    app(prog_name="basketry")
