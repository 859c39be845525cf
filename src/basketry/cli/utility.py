"""The command that mines by value."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from basketry.cli.commands import given
from basketry.cli.options import Resources, as_items, shape, threshold
from basketry.cli.output import PatternOutput
from basketry.cli.reading import DataFiles, Reading
from basketry.cli.refining import Refining, present


def utility(
    files: DataFiles,
    *,
    min_utility: Annotated[float | None, threshold(help="The least value of a set.")] = None,
    top: Annotated[
        int | None, threshold(help="Find only this many of the best: 1000 if no value is given.")
    ] = None,
    min_count: Annotated[
        int | None, threshold(help="The least number of transactions. 2 rules out one-off orders.")
    ] = None,
    item_weights: Annotated[
        str | None,
        shape(metavar="FILE", help="Two columns: an item, and its value in place of --price."),
    ] = None,
    max_length: Annotated[
        int | None, shape(help="The most items in a set: 4 if no value is given.")
    ] = None,
    reading: Reading,
    refining: Refining,
    output: PatternOutput,
    resources: Resources,
) -> None:
    """Find the itemsets that bring in most, by --quantity times --price."""
    from basketry.mining import mine_utility_itemsets
    from basketry.reading.item_weights import read_item_weights
    from basketry.results import Itemsets

    output.check(*files, item_weights)
    refining.check(Itemsets, "utility")
    # The decimal mark may be meant for the file of values alone.
    has_numbers = any((reading.quantity, reading.price, reading.amount, reading.weight))
    for_data = replace(reading, decimal=None) if item_weights and not has_numbers else reading
    data = for_data.read(files, resources)
    options = given(
        resources, min_utility=min_utility, top=top, min_count=min_count, max_length=max_length
    )
    if item_weights:
        values = read_item_weights(Path(item_weights), reading.decimal, reading.encoding)
        texts = [text.casefold() if reading.fold_case else text for text in values]
        items = as_items(data.names, items=texts).get("items", [])
        options["item_weights"] = dict(zip(items, values.values(), strict=True))
    present(mine_utility_itemsets(data, **options), refining, output)
