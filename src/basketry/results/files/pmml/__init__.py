"""PMML association models, as arules writes them and scoring engines read them."""
