"""The commands that work on a saved result."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from basketry.cli.commands.comparing import present_differences
from basketry.cli.output import Output, PatternOutput
from basketry.cli.reading import DataFiles, Reading
from basketry.cli.refining import RuleRefining, present

if TYPE_CHECKING:
    from basketry.results.patterns import Patterns

SavedFile = Annotated[str, typer.Argument(help="A result saved with -o FILE.parquet, or PMML.")]


def show(saved: SavedFile, refining: RuleRefining, output: PatternOutput) -> None:
    """Filter, prune, sort and export saved rules, itemsets, sequences or differences."""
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
    from basketry.results.loadable import load
    from basketry.results.sequences.rules import SequenceRules

    rules: Any = load(saved, Rules, SequenceRules)
    present(rules.evaluate(reading.read_for(rules, files)), refining, output)


def matches(saved: SavedFile, files: DataFiles, reading: Reading, output: Output) -> None:
    """List the transactions or sequences that each saved rule or pattern applies to."""
    result = _load(saved)
    output.deliver([result.matches(reading.read_for(result, files))])


def _load(saved: str) -> "Patterns":
    from basketry.results import Itemsets, Rules
    from basketry.results.differences import Differences
    from basketry.results.loadable import load
    from basketry.results.sequences.patterns import SequencePatterns
    from basketry.results.sequences.rules import SequenceRules

    return load(saved, Rules, Itemsets, Differences, SequencePatterns, SequenceRules)
