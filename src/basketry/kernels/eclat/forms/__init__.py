"""The forms in which a node of the search can keep its rows."""
