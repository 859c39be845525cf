"""The commands that work on a saved result."""

from typing import TYPE_CHECKING, Annotated

import typer

from basketry.cli.commands.comparing import present_differences
from basketry.cli.options import as_items
from basketry.cli.output import Output, PatternOutput
from basketry.cli.reading import DataFiles, Reading
from basketry.cli.refining import RuleRefining, present
from basketry.common.errors import InputError

if TYPE_CHECKING:
    from basketry.results.patterns import Patterns

SavedFile = Annotated[str, typer.Argument(help="A result saved with -o FILE.parquet.")]


def show(saved: SavedFile, refining: RuleRefining, output: PatternOutput) -> None:
    """Filter, prune, sort and export saved rules, itemsets or differences."""
    from basketry.results.differences import Differences

    if isinstance(result := _load(saved), Differences):
        present_differences(result, refining, output)
    else:
        present(result, refining, output)


def evaluate(
    saved: SavedFile,
    files: DataFiles,
    reading: Reading,
    refining: RuleRefining,
    output: PatternOutput,
) -> None:
    """Recount saved rules on held-out or later data, beside their old figures."""
    from basketry.results import Rules

    present(Rules.load(saved).evaluate(reading.read(files)), refining, output)


def recommend(
    saved: SavedFile,
    files: Annotated[
        list[str] | None, typer.Argument(help="The baskets, or - for standard input.")
    ] = None,
    *,
    basket: Annotated[
        list[str] | None,
        typer.Option(metavar="ITEM", help="An item of one basket, in place of a file. Repeatable."),
    ] = None,
    k: Annotated[int, typer.Option("-k", "--k", help="The most items for each basket.")] = 5,
    by: Annotated[str, typer.Option(metavar="MEASURE", help="What scores a rule.")] = "confidence",
    fill: Annotated[bool, typer.Option(help="Let best-sellers compete with the rules.")] = True,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="ITEM", help="Never offer this. Repeatable.")
    ] = None,
    hit_rate: Annotated[
        bool,
        typer.Option("--hit-rate", help="Instead, test on these baskets against popular items."),
    ] = False,
    reading: Reading,
    output: Output,
) -> None:
    """Recommend items for baskets, each with the rule behind it."""
    from basketry.results import Rules

    if bool(files) == bool(basket):
        raise InputError("Give either a file of baskets, or one basket as --basket ITEM ...")
    rules = Rules.load(saved)
    typed = as_items(rules.origin.names, basket=basket).get("basket", [])
    baskets = reading.read(files) if files else [typed]
    barred = as_items(rules.origin.names, exclude=exclude)
    use = rules.hit_rate if hit_rate else rules.recommend
    output.deliver([use(baskets, k, by, fill=fill, **barred)])


def matches(saved: SavedFile, files: DataFiles, reading: Reading, output: Output) -> None:
    """List the transactions that each saved rule or itemset applies to."""
    output.deliver([_load(saved).matches(reading.read(files))])


def _load(saved: str) -> "Patterns":
    from basketry.results import Itemsets, Rules
    from basketry.results.differences import Differences
    from basketry.results.files.loading import load

    return load(saved, Rules, Itemsets, Differences)
