"""Stored jobs: their readings, runs and goals, and the follow-ups that they ask for."""
