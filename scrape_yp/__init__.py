"""A Yellow Pages crawler that you can kill at any instant.

The command line is the interface. Of the Python, only the names that `scrape_yp.resilience`
exports are public; everything else may change between releases.
"""

__version__ = "0.1.0"
