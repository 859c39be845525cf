"""The few rows that a page or a part of it opens with, in plain words."""
