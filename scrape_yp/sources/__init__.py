"""All knowledge of what is read, one package a source. Pure: no requests, and no database."""

from scrape_yp.settings import Host, Settings
from scrape_yp.sources import yellowpages


def directory_host(settings: Settings) -> Host:
    """Its targets store no host, so that each command can say where the directory is."""
    return settings.host_at(settings.base_url or yellowpages.SITE)
