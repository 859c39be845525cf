"""Files and objects in memory, turned into transactions."""

from basketry.reading.documents import read_documents
from basketry.reading.reader import read
from basketry.reading.scanning import scan

__all__ = ["read", "read_documents", "scan"]
