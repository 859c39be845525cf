"""Files and objects in memory, turned into transactions."""

from basketry.reading.reader import read

__all__ = ["read"]
