"""Summaries and tables for people to read."""
