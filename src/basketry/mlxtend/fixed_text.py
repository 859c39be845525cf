"""The only text that must be mlxtend's own, since its test suite matches it letter for letter.

They are quoted from mlxtend, by Sebastian Raschka and contributors, under the BSD 3-clause licence.
"""

BAD_SUPPORT = "`min_support` must be a positive number within the interval `(0, 1]`. Got {}."
BAD_VALUE = "The allowed values for a DataFrame are True, False, 0, 1. Found value {}"
PROGRESS = "\rProcessing {} combinations | Sampling itemset size {}"
