"""Hides the driver, as a plain install does. peewee would import it in thousands of runs."""

raise ImportError
