"""The list of commands."""

from typing import Annotated

import typer

import basketry
from basketry.cli.commands import (
    comparing,
    inspect,
    measures,
    mining,
    recommending,
    report,
    sequences,
    substitutes,
    tracking,
    using,
    warmup,
)
from basketry.cli.registration import register

app = typer.Typer(
    help="Find what goes together in transactions. Start with: basketry report FILE -o FILE.html",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

register(app, "Start here", report.report)
register(app, "Mine", mining.rules)
register(app, "Mine", mining.itemsets)
register(app, "Mine", mining.hyperedges)
register(app, "Mine", mining.utility)
register(app, "Mine", mining.survey)
register(app, "Mine", sequences.sequences)
register(app, "Mine", sequences.sequence_rules)
register(app, "Mine", comparing.compare)
register(app, "Mine", substitutes.substitutes)
register(app, "Other", inspect.inspect)
register(app, "Use a saved result", using.show)
register(app, "Use a saved result", using.evaluate)
register(app, "Use a saved result", using.matches)
register(app, "Recommend", recommending.recommender)
register(app, "Recommend", recommending.recommend)
register(app, "Recommend", recommending.to_sql)
register(app, "Keep current", tracking.track)
register(app, "Keep current", tracking.update)
current = typer.Typer(help="Get a tracker's rules or itemsets.", no_args_is_help=True)
register(current, "Results", tracking.rules)
register(current, "Results", tracking.itemsets)
app.add_typer(current, name="current", rich_help_panel="Keep current")
register(app, "Other", measures.measures)
register(app, "Other", warmup.warmup)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"basketry {basketry.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass
