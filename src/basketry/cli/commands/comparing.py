"""The command that compares."""

from typing import TYPE_CHECKING, Annotated

import typer

from basketry.cli.options import with_items_of
from basketry.cli.output import Output, PageOutput
from basketry.cli.reading import Reading
from basketry.cli.refining import AFTER, Refining
from basketry.common.errors import InputError, option
from basketry.options.comparing import CompareOptions

if TYPE_CHECKING:
    from basketry.results.differences import Differences

Files = Annotated[
    list[str],
    typer.Argument(
        help="The earlier and the later transactions, or with --by any that form one set."
    ),
]
Changes = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="Keep what is new, gone, stronger or weaker. Repeatable.",
        rich_help_panel=AFTER,
    ),
]


def compare(
    files: Files,
    options: CompareOptions,
    reading: Reading,
    refining: Refining,
    output: PageOutput,
    change: Changes = None,
) -> None:
    """Find what changed between two files, or what differs between the groups of --by."""
    import basketry
    from basketry.results.differences import Differences

    refining.check(Differences, "p", *Differences.label_names)
    if options.by is not None:
        sides = [reading.keeping(options.by).read(files, options)]
    elif len(files) == 2:
        sides = [reading.read([file], options) for file in files]
    else:
        raise InputError(
            "Say what to compare: two files, or the groups of one, as in --by quarter."
        )
    found = basketry.compare(*sides, **with_items_of(sides[0].names, options).chosen())
    present_differences(found.filter(change=change or None), refining, output)


def present_differences(found: "Differences", refining: Refining, output: Output) -> None:
    """Unlike rules they come in order, and take no further test or measure."""
    shared = {"antecedent_has", "consequent_has", *vars(Refining())}
    for name, value in vars(refining).items():
        if value and name not in shared:
            raise InputError(f"{option(name)} applies to rules, and these are differences.")
    output.deliver([refining.apply(found)], ", then ".join(refining.sort or ()))
