"""How each source is read, in a package for each. Nothing here makes a request or a query."""

from scrape_yp.settings import Host, Settings
from scrape_yp.sources import overture, yellowpages


def directory_host(settings: Settings) -> Host:
    """The directory's host. It is not stored with searches, so any command may set `base_url`."""
    return settings.host_at(settings.base_url or yellowpages.SITE)


def overture_host(settings: Settings) -> Host:
    """Overture's host, whose `base_url` is the URL of the catalogue.

    The data files count against this host's request budget, wherever they are served from.
    """
    url = settings.overture_url or overture.CATALOGUE
    catalogue = url if url.endswith(".json") else f"{url.rstrip('/')}/catalog.json"
    return settings.host_at(catalogue, overture.RATE)
