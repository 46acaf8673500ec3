"""All knowledge of what is read, one package a source. Pure: no requests, and no database."""

from scrape_yp.settings import Host, Settings
from scrape_yp.sources import overture, yellowpages


def directory_host(settings: Settings) -> Host:
    """Its targets store no host, so that each command can say where the directory is."""
    return settings.host_at(settings.base_url or yellowpages.SITE)


def overture_host(settings: Settings) -> Host:
    """Its `base_url` is the catalogue. Its files share its gate, on whatever host they are."""
    url = settings.overture_url or overture.CATALOGUE
    catalogue = url if url.endswith(".json") else f"{url.rstrip('/')}/catalog.json"
    return settings.host_at(catalogue, overture.RATE)
