"""What every miner shares. Nothing here assumes that a pattern is a set."""
