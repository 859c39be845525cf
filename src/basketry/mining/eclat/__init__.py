"""The driver of the depth-first search in `kernels.eclat`, for itemsets and rules."""
