"""Loops that test whether the order of events matters."""
