"""Stored businesses: saving them, what their websites gave, and which are new or gone."""
