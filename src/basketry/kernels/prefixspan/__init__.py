"""The depth-first search for sequential patterns: Pei's PrefixSpan, with gaps and windows.

Sequences and patterns are both lists of *tokens*. A token is twice an item's code, plus 1 if it is
the first of its event. Within an event they ascend. So a pattern grows by a token, which either
joins its last event (an I-extension) or starts a later one (an S-extension).
"""

STARTS_EVENT = 1
