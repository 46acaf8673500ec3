"""Overture Maps' open table of places, which is published each month as Parquet files.

A *release* has an *index* of its files. A file has a *footer*, which says where on the map each of
its *row groups* lies. Only `catalogue` and `data_file` import pyarrow, which is slow to load.
"""

CATALOGUE = "https://stac.overturemaps.org/catalog.json"
RATE = 60_000  # requests a minute: in effect no limit, as the store is meant for bulk downloads


class Unreadable(Exception):
    """Overture's data is damaged, too large or in an unknown layout. The message says which."""
