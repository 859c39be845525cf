"""Reading sequences."""
