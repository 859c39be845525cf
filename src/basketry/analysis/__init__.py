"""Analyses that build on the miners."""
