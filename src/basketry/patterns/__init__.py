"""Itemsets and rules as bare tables of counts. `results` adds what users do with them."""
