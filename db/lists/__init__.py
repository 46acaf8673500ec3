"""Choosing a list: filters as SQL, exclusions, merging, and reading the rows in order."""
