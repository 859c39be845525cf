"""From order lines to a report, on a synthetic shop. `make demo` runs this."""

import sys

import basketry as bk

orders = bk.datasets.orders()
print("A synthetic shop, in which some products were made to go together.\n")

print(bk.mine_rules(orders).significant(), end="\n\n")

print("For a basket with gin:")
print(bk.recommender(orders).recommend([["gin"]], k=3), end="\n\n")

path = sys.argv[1] if sys.argv[1:] else "shop.html"
print("Report:", bk.report(orders, path, title="A synthetic shop"))
