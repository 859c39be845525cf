"""The command that finds what is bought instead."""

from basketry.cli.output import PageOutput
from basketry.cli.reading import DataFiles, Reading
from basketry.options.substitutes import SubstituteOptions


def substitutes(
    files: DataFiles, options: SubstituteOptions, reading: Reading, output: PageOutput
) -> None:
    """Find pairs that are bought together clearly less often than chance would have them."""
    from basketry.analysis.substitutes import substitutes

    output.deliver([substitutes(reading.read(files), **vars(options))])
