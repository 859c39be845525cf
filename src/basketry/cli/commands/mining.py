"""The commands that mine."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from basketry.cli.options import as_items, with_items_of
from basketry.cli.output import Output, PatternOutput
from basketry.cli.reading import DataFiles, Reading
from basketry.cli.refining import Refining, RuleRefining, present
from basketry.options import mining as asked
from basketry.options.declaration import Chosen
from basketry.options.utility import UtilityOptions

if TYPE_CHECKING:
    from basketry.mining.framework.query import Run

Trace = Annotated[
    bool,
    typer.Option(
        "--trace", help="Show each level of --algorithm apriori.", rich_help_panel=asked.MACHINE
    ),
]
ItemWeights = Annotated[
    str | None,
    typer.Option(
        metavar="FILE",
        help="Two columns: an item, and its value in place of --price.",
        rich_help_panel=asked.SHAPE,
    ),
]


def rules(
    files: DataFiles,
    options: asked.RuleOptions,
    reading: Reading,
    refining: RuleRefining,
    output: PatternOutput,
) -> None:
    """Find association rules. With no threshold, the 1,000 strongest."""
    from basketry.mining.rules.miner import rule_run
    from basketry.results import Rules

    refining.check(Rules)
    data = reading.read(files, options)
    deliver(rule_run(data, with_items_of(data.names, options)), refining, output)


def itemsets(
    files: DataFiles,
    options: asked.ItemsetOptions,
    reading: Reading,
    refining: Refining,
    output: PatternOutput,
    trace: Trace = False,
) -> None:
    """Find itemsets that occur often. With no threshold, the 1,000 most frequent."""
    from basketry.mining.itemsets.miner import itemset_run
    from basketry.results import Itemsets

    refining.check(Itemsets)
    options = traced(options, trace)
    data = reading.read(files, options)
    deliver(itemset_run(data, with_items_of(data.names, options)), refining, output)


def hyperedges(
    files: DataFiles,
    options: asked.HyperedgeOptions,
    reading: Reading,
    refining: Refining,
    output: PatternOutput,
) -> None:
    """Find itemsets whose rules are confident on average, each item in turn as the consequent."""
    from basketry.mining import mine_hyperedges
    from basketry.results import Itemsets

    refining.check(Itemsets, "confidence")
    data = reading.read(files, options)
    present(mine_hyperedges(data, **vars(with_items_of(data.names, options))), refining, output)


def utility(
    files: DataFiles,
    options: UtilityOptions,
    reading: Reading,
    refining: Refining,
    output: PatternOutput,
    item_weights: ItemWeights = None,
) -> None:
    """Find the itemsets that bring in most, by --quantity times --price."""
    from basketry.mining import mine_utility_itemsets
    from basketry.reading.item_weights import read_item_weights
    from basketry.results import Itemsets

    refining.check(Itemsets, "utility")
    # The decimal mark may be meant for the file of values alone.
    has_numbers = any((reading.quantity, reading.price, reading.amount, reading.weight))
    for_data = replace(reading, decimal=None) if item_weights and not has_numbers else reading
    data = for_data.read(files, options)
    options = with_items_of(data.names, options)
    if item_weights:
        values = read_item_weights(Path(item_weights), reading.decimal, reading.encoding)
        texts = [text.casefold() if reading.fold_case else text for text in values]
        items = as_items(data.names, items=texts).get("items", [])
        options = replace(options, item_weights=dict(zip(items, values.values(), strict=True)))
    present(mine_utility_itemsets(data, **vars(options)), refining, output)


def survey(
    files: DataFiles, options: asked.SurveyOptions, reading: Reading, output: Output
) -> None:
    """Count the itemsets that each threshold would give, without listing them."""
    from basketry.mining import survey

    output.deliver([survey(reading.read(files, options), **vars(options))])


def traced(options: Chosen, is_asked: bool) -> Chosen:
    from basketry.cli.terminal import printable_lines

    tracing: Any = {"trace": lambda text: typer.echo(printable_lines(text), err=True)}
    return replace(options, **tracing) if is_asked else options


def deliver(run: "Run[Any]", refining: Refining, output: Output) -> None:
    """Stream where nothing needs the whole result, so that the output may exceed memory."""
    if output.shows_the_best or refining.is_asked:
        present(run.whole(), refining, output)
    else:
        output.deliver(map(refining.apply, run.batches()))
