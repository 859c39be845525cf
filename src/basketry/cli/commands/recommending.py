"""The commands that recommend."""

import sys
from contextlib import nullcontext
from typing import Annotated, Any

import typer

from basketry.cli.options import as_items, with_items_of
from basketry.cli.output import Output, PageOutput, check_destination
from basketry.cli.reading import DataFiles, Reading
from basketry.common.errors import InputError, option
from basketry.common.files import atomic_output
from basketry.options.recommender import RecommenderOptions

SavedModel = Annotated[str, typer.Argument(help="A saved recommender, or saved rules.")]
Most = Annotated[int, typer.Option("-k", "--k", help="The most items for each basket.")]
By = Annotated[
    str | None, typer.Option(metavar="MEASURE", help="What scores a rule. Default: confidence.")
]
Fill = Annotated[
    bool | None, typer.Option(help="Let best-sellers compete with the rules, as is the default.")
]
Barred = Annotated[
    list[str] | None, typer.Option(metavar="ITEM", help="Never offer this. Repeatable.")
]


def recommender(
    files: DataFiles, options: RecommenderOptions, reading: Reading, output: PageOutput
) -> None:
    """Learn what to offer to each basket. Save it with -o FILE.parquet."""
    from basketry.analysis.recommender.fitting import recommender

    if output.path and output.head is not None and not output.is_page:
        raise InputError("--head would save only a part of the recommender. Drop it.")
    data = reading.read(files, options)
    output.deliver([recommender(data, **vars(with_items_of(data.names, options)))])


def recommend(
    saved: SavedModel,
    files: Annotated[
        list[str] | None, typer.Argument(help="The baskets, or - for standard input.")
    ] = None,
    *,
    basket: Annotated[
        list[str] | None,
        typer.Option(metavar="ITEM", help="An item of one basket, in place of a file. Repeatable."),
    ] = None,
    k: Most = 5,
    by: By = None,
    fill: Fill = None,
    exclude: Barred = None,
    hit_rate: Annotated[
        bool,
        typer.Option("--hit-rate", help="Instead, test on these baskets against popular items."),
    ] = False,
    reading: Reading,
    output: Output,
) -> None:
    """Recommend items for baskets, each with its reason.

    Sequence rules say what comes next in each history, which --basket gives in order.
    """
    from basketry.results.sequences.rules import SequenceRules

    if bool(files) == bool(basket):
        raise InputError("Give either a file of baskets, or one basket as --basket ITEM ...")
    model, options = _load(saved, exclude, SequenceRules, by=by, fill=fill)
    typed = as_items(model.origin.names, basket=basket).get("basket", [])
    use = model.hit_rate if hit_rate else model.recommend
    output.deliver([use(reading.read_for(model, files) if files else [typed], k, **options)])


def to_sql(
    saved: SavedModel,
    dialect: Annotated[str, typer.Option(metavar="NAME", help="postgres, duckdb or sqlite.")],
    k: Most = 5,
    by: By = None,
    fill: Fill = None,
    exclude: Barred = None,
    path: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="A file for the script.")
    ] = None,
) -> None:
    """Write a script that recommends in a database, for its table baskets(basket, item)."""
    from basketry.cli.terminal import Screen, print_written

    if path := None if path == "-" else path:
        check_destination(path, saved)
    model, options = _load(saved, exclude, by=by, fill=fill)
    script = model.to_sql(dialect, k, **options).encode()
    with atomic_output(path) if path else nullcontext(sys.stdout.buffer) as file:
        (Screen(file) if file.isatty() else file).write(script)
    if path:
        print_written("the script", path)


def _load(
    saved: str, exclude: list[str] | None, *other_kinds: Any, **for_rules: object
) -> tuple[Any, dict[str, Any]]:
    """The model, and the options that were typed."""
    from basketry.analysis.recommender.model import Recommender
    from basketry.results import Rules
    from basketry.results.loadable import load

    model = load(saved, Rules, Recommender, *other_kinds)
    options = {name: value for name, value in for_rules.items() if value is not None}
    for name in options if isinstance(model, Recommender) else ():
        raise InputError(f"{option(name)} is for rules, and {saved} is a recommender.")
    if "by" in options and not isinstance(model, Rules):
        raise InputError(f"--by does not apply, as {saved} holds sequence rules.")
    return model, options | as_items(model.origin.names, exclude=exclude)
