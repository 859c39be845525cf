"""Transactions that stay on disk."""
