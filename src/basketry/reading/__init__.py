"""Files and objects in memory, turned into transactions."""

from basketry.reading import item_tables as item_tables  # Registers with `data.lookups`.
from basketry.reading.documents.reader import read_documents
from basketry.reading.reader import read
from basketry.reading.scanner import scan

__all__ = ["read", "read_documents", "scan"]
