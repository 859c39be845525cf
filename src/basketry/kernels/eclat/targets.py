"""What a search can look for. Importing this module does not import Numba."""

# A survey counts frequent sets by length, and lists nothing. Rules have one item as their
# consequent, and the search's sets are their antecedents.
FREQUENT, SURVEY, GENERATORS, CLOSED, MAXIMAL, RULES = range(6)
