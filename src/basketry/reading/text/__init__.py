"""Bytes into text, and text into cells."""
