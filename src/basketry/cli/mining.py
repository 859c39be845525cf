"""The commands that mine."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from basketry.cli import options as shared
from basketry.cli.commands import given
from basketry.cli.options import Resources, Support, as_items, machine, shape, threshold
from basketry.cli.output import Output, PatternOutput
from basketry.cli.reading import DataFiles, Reading
from basketry.cli.refining import Refining, RuleRefining, present
from basketry.common.errors import InputError

if TYPE_CHECKING:
    from basketry.results.patterns import Patterns


def rules(
    files: DataFiles,
    *,
    support: Support,
    min_confidence: shared.MinConfidence = None,
    min_lift: Annotated[float | None, threshold(help="The least lift.")] = None,
    support_of: Annotated[
        str | None,
        threshold(metavar="PART", help="antecedent: apply the support threshold to that alone."),
    ] = None,
    top: shared.Top = None,
    by: Annotated[
        str | None, threshold(metavar="MEASURE", help="What --top ranks by. Default: leverage.")
    ] = None,
    antecedent: Annotated[
        list[str] | None, shape(metavar="ITEM", help="An item or column for the left. Repeatable.")
    ] = None,
    consequent: Annotated[
        list[str] | None, shape(metavar="ITEM", help="An item or column for the right. Repeatable.")
    ] = None,
    include: shared.Include = None,
    exclude: shared.Exclude = None,
    min_length: shared.MinLength = None,
    max_length: shared.MaxLength = None,
    max_consequent: Annotated[
        str, shape(metavar="N|none", help="The most items on the right.")
    ] = "1",
    redundant: Annotated[
        bool | None, shape("--redundant", help="Let --top include variants of simpler rules.")
    ] = None,
    reading: Reading,
    refining: RuleRefining,
    output: PatternOutput,
    algorithm: shared.Algorithm = None,
    resources: Resources,
) -> None:
    """Find association rules. With no threshold, the 1,000 strongest."""
    from basketry.mining import mine_rules, stream_rules
    from basketry.results import Rules

    output.check(*files)
    refining.check(Rules)
    if not (max_consequent.isdecimal() or max_consequent.lower() == "none"):
        raise InputError(f"--max-consequent is a whole number or none, not {max_consequent!r}.")
    data = reading.read(files, resources)
    options = given(
        support,
        resources,
        min_confidence=min_confidence,
        min_lift=min_lift,
        support_of=support_of,
        top=top,
        by=by,
        min_length=min_length,
        max_length=max_length,
        redundant=redundant,
        algorithm=algorithm,
        **as_items(data.names, antecedent=antecedent, consequent=consequent),
        **as_items(data.names, include=include, exclude=exclude),
    )
    options["max_consequent"] = int(max_consequent) if max_consequent.isdecimal() else None
    _mine(mine_rules, stream_rules, {"data": data, **options}, refining, output)


def itemsets(
    files: DataFiles,
    *,
    support: Support,
    top: shared.Top = None,
    kind: Annotated[
        str | None, shape(help="frequent (the default), closed, maximal or generators.")
    ] = None,
    include: shared.Include = None,
    exclude: shared.Exclude = None,
    min_length: shared.MinLength = None,
    max_length: shared.MaxLength = None,
    reading: Reading,
    refining: Refining,
    output: PatternOutput,
    algorithm: shared.Algorithm = None,
    trace: Annotated[
        bool, machine("--trace", help="Show each level of --algorithm apriori on standard error.")
    ] = False,
    resources: Resources,
) -> None:
    """Find itemsets that occur often. With no threshold, the 1,000 most frequent."""
    from basketry.cli.terminal import printable_lines
    from basketry.mining import mine_itemsets, stream_itemsets
    from basketry.results import Itemsets

    def print_trace(text: str) -> None:
        typer.echo(printable_lines(text), err=True)

    output.check(*files)
    refining.check(Itemsets)
    data = reading.read(files, resources)
    options = given(
        support,
        resources,
        top=top,
        kind=kind,
        min_length=min_length,
        max_length=max_length,
        algorithm=algorithm,
        trace=print_trace if trace else None,
        **as_items(data.names, include=include, exclude=exclude),
    )
    _mine(mine_itemsets, stream_itemsets, {"data": data, **options}, refining, output)


def hyperedges(
    files: DataFiles,
    *,
    support: Support,
    min_confidence: shared.MinConfidence = None,
    exclude: shared.Exclude = None,
    min_length: shared.MinLength = None,
    max_length: shared.MaxLength = None,
    reading: Reading,
    refining: Refining,
    output: PatternOutput,
    resources: Resources,
) -> None:
    """Find itemsets whose rules are confident on average, each item in turn as the consequent."""
    from basketry.mining import mine_hyperedges
    from basketry.results import Itemsets

    output.check(*files)
    refining.check(Itemsets, "confidence")
    data = reading.read(files, resources)
    limits = given(min_confidence=min_confidence, min_length=min_length, max_length=max_length)
    options = given(support, resources, **limits, **as_items(data.names, exclude=exclude))
    present(mine_hyperedges(data, **options), refining, output)


def survey(
    files: DataFiles,
    *,
    min_supports: Annotated[
        list[float] | None,
        threshold("--min-support", "--min-supports", help="A support to try. Repeatable."),
    ] = None,
    min_counts: Annotated[
        list[int] | None,
        threshold("--min-count", "--min-counts", help="A count to try. Repeatable."),
    ] = None,
    max_length: shared.MaxLength = None,
    reading: Reading,
    output: Output,
    resources: Resources,
) -> None:
    """Count the itemsets that each threshold would give, without listing them."""
    from basketry.mining import survey

    output.check(*files)
    options = given(
        resources, min_supports=min_supports, min_counts=min_counts, max_length=max_length
    )
    output.deliver([survey(reading.read(files, resources), **options)])


def _mine(
    whole: Callable[..., "Patterns"],
    batches: Callable[..., Iterable["Patterns"]],
    arguments: dict[str, Any],
    refining: Refining,
    output: PatternOutput,
) -> None:
    """Stream where nothing needs the whole result, so that the output may exceed memory."""
    if output.shows_the_best or refining.is_asked:
        present(whole(**arguments), refining, output)
    else:
        output.deliver(map(refining.apply, batches(**arguments)))
