"""What differs between groups of transactions."""
