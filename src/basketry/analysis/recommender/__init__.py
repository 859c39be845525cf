"""A recommender that is fitted to the data, and chooses its own settings."""
