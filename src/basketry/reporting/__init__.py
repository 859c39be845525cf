"""Pages that hold all they need, to be opened offline or mailed."""

from basketry.reporting.landscapes import write_landscapes
from basketry.reporting.page import report

__all__ = ["report", "write_landscapes"]
