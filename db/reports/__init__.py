"""Counts and overviews, for people and for scripts."""
