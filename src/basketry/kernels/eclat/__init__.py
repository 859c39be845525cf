"""Eclat (Zaki), the depth-first search for itemsets and rules, with the pruning of LCM (Uno).

A node is an itemset with the rows that hold it. Its columns are the items that still matter there:
candidates, by which the set may grow, and then excluded items, which belong to other branches and
are only counted. Branching on candidate j leaves candidates 0..j-1 to the child and excludes the
later ones, so every set is reached once.

An item that all of a node's rows hold is a perfect extension. The search never branches on one,
so a node stands for a whole family of sets with one count, which `families` lists afterwards.
"""
