"""Recommending what comes next in a sequence."""
