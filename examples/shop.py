"""From baskets to a report, on a synthetic shop. `make demo` runs this."""

import sys

import basketry as bk

shop = bk.datasets.shop()
print("A synthetic shop, in which some products were made to go together.\n")

rules = bk.mine_rules(shop).significant()
print(rules, end="\n\n")

print("For a basket with gin:")
print(rules.recommend([["gin"]], k=3), end="\n\n")

path = sys.argv[1] if sys.argv[1:] else "shop.html"
print("Report:", bk.report(rules, path, title="A synthetic shop"))
