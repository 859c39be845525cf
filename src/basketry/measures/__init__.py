"""One registry of measures, each a function of four counts."""
