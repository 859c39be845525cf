"""The commands that mine what happens in order."""

from typing import Annotated

import typer

from basketry.cli.commands.mining import deliver, traced
from basketry.cli.options import with_items_of
from basketry.cli.output import PageOutput
from basketry.cli.reading import Reading
from basketry.cli.refining import Refining, SequenceRuleRefining
from basketry.options.mining import MACHINE
from basketry.options.sequences import SequenceOptions, SequenceRuleOptions

SequenceFiles = Annotated[
    list[str],
    typer.Argument(
        help="Order lines, with --customer and --time; an SPMF file; or a sequence in each row. "
        "Files, a folder, a pattern, or - for standard input."
    ),
]
Trace = Annotated[
    bool,
    typer.Option("--trace", help="Show each level of --algorithm gsp.", rich_help_panel=MACHINE),
]


def sequences(
    files: SequenceFiles,
    options: SequenceOptions,
    reading: Reading,
    refining: Refining,
    output: PageOutput,
    trace: Trace = False,
) -> None:
    """Find what often happens in a certain order. With no threshold, the 1,000 most frequent."""
    from basketry.mining.sequences.miner import sequence_run
    from basketry.results.sequences.patterns import SequencePatterns

    refining.check(SequencePatterns)
    data = reading.sequences(files, options)
    deliver(sequence_run(data, with_items_of(data.names, traced(options, trace))), refining, output)


def sequence_rules(
    files: SequenceFiles,
    options: SequenceRuleOptions,
    reading: Reading,
    refining: SequenceRuleRefining,
    output: PageOutput,
    trace: Trace = False,
) -> None:
    """Find rules about what comes next. With no threshold, the 1,000 strongest."""
    from basketry.mining.sequences.miner import sequence_rule_run
    from basketry.results.sequences.rules import SequenceRules

    refining.check(SequenceRules, "reverse_count")
    data = reading.sequences(files, options)
    options = with_items_of(data.names, traced(options, trace))
    deliver(sequence_rule_run(data, options), refining, output)
