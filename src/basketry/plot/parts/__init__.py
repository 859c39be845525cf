"""What the figures and the report share: which rows to show, in which words, and where."""
