"""The reader's loops over columns."""
