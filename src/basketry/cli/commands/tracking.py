"""The commands that keep itemsets and rules current."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from basketry.cli.options import with_items_of
from basketry.cli.output import PatternOutput, check_destination
from basketry.cli.reading import DataFiles
from basketry.cli.refining import Refining, RuleRefining, present
from basketry.common.checks import several
from basketry.common.errors import InputError
from basketry.common.files import stamp_of
from basketry.options import tracking as asked

if TYPE_CHECKING:
    from basketry.mining.tracking.tracker import Tracker

StateFile = Annotated[str, typer.Argument(help="A tracker, as basketry track saved it.")]


def _files(help: str) -> Any:
    return typer.Option(metavar="FILE", help=f"{help} A folder or quoted pattern too. Repeatable.")


def _destination(help: str) -> Any:
    return typer.Option("--output", "-o", metavar="FILE", help=help)


def track(
    files: DataFiles,
    output: Annotated[str, _destination("The .parquet file for the tracker.")],
    options: asked.TrackOptions,
) -> None:
    """Mine frequent itemsets, and save enough to update them without the old transactions."""
    from basketry.mining.tracking.tracker import track

    _check(output, *files)
    _save(track(_paths(files), **options.chosen()), output)


def update(
    saved: StateFile,
    *,
    added: Annotated[list[str] | None, _files("New transactions.")] = None,
    removed: Annotated[list[str] | None, _files("Transactions that expire.")] = None,
    history: Annotated[
        list[str] | None, _files("All tracked transactions. They are read only if needed.")
    ] = None,
    output: Annotated[str | None, _destination("Save here, and leave the old file.")] = None,
    options: asked.UpdateOptions,
) -> None:
    """Add and remove transactions. Files are read as the first were."""
    from basketry.mining.tracking.tracker import Tracker

    stamp = stamp_of(path := Path(saved).expanduser())
    tracker = Tracker.load(saved)
    _check(output or saved, *several(added), *several(removed), *several(history))
    tracker.update(_paths(added), _paths(removed), _paths(history), **options.chosen())
    if output is None and stamp_of(path) != stamp:
        raise InputError(f"{saved} was changed during this update, perhaps by another. Repeat it.")
    _save(tracker, output or saved)


def rules(
    saved: StateFile,
    options: asked.TrackedRuleOptions,
    refining: RuleRefining,
    output: PatternOutput,
) -> None:
    """The rules that mining the tracked transactions would find."""
    from basketry.mining.tracking.tracker import Tracker

    tracker = Tracker.load(saved)
    present(tracker.rules(**vars(with_items_of(tracker.names, options))), refining, output)


def itemsets(
    saved: StateFile,
    options: asked.TrackedItemsetOptions,
    refining: Refining,
    output: PatternOutput,
) -> None:
    """The itemsets that mining the tracked transactions would find."""
    from basketry.mining.tracking.tracker import Tracker

    tracker = Tracker.load(saved)
    present(tracker.itemsets(**vars(with_items_of(tracker.names, options))), refining, output)


def _paths(files: list[str] | None) -> list[Path] | None:
    return list(map(Path, files)) if files else None


def _check(output: str, *inputs: str) -> None:
    from basketry.mining.tracking.saving import check_name

    check_name(output)
    check_destination(output, *inputs)


def _save(tracker: "Tracker", path: str) -> None:
    from basketry.cli.terminal import print_written

    summary = repr(tracker)
    tracker.save(path)
    typer.echo(summary, err=True)
    print_written("the tracker", path)
