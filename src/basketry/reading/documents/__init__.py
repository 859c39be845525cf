"""Documents as baskets of their terms."""
