"""Overture Maps' open table of places, which is published each month as Parquet files.

A *release* has an *index* of its files. A file has a *footer*, which says where on the map each of
its *row groups* lies. Only `catalogue` and `data_file` import pyarrow, which is slow to load.
"""

CATALOGUE = "https://stac.overturemaps.org/catalog.json"
RATE = 60_000  # requests a minute. It is a store for bulk downloads, so one at a time is polite


class Unreadable(Exception):
    """What the store has sent is not what it should be. The message says what is wrong with it."""
