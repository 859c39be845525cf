"""Files and objects in memory, turned into transactions."""
