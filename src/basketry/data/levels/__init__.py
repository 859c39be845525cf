"""Categories as items: the data at one level or at all, and how its items are related."""
