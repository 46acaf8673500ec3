"""The command line: one small module a command."""

from scrape_yp.cli.program import main

__all__ = ["main"]
