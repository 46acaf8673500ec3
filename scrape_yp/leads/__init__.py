"""Targets in, cleaning, and exports out."""
