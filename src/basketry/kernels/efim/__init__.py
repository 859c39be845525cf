"""High-utility itemsets, by EFIM (Zida and others, 2015)."""
