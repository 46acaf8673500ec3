"""All knowledge of what is read, one package a source. Pure: no requests, and no database.

The rest of the program takes a source from here, and imports nothing inside one.
"""

from scrape_yp.settings import Host, Settings
from scrape_yp.sources import yellowpages as directory

__all__ = ["directory", "directory_host"]


def directory_host(settings: Settings) -> Host:
    """Its targets store no host, so that each command can say where the directory is."""
    return settings.host_at(settings.base_url or directory.SITE)
