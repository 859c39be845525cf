from typer.testing import CliRunner

from basketry.cli.app import app


def run(line, status=0, stdin=None):
    result = CliRunner().invoke(app, line, stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result
