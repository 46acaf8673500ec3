"""Every setting, and where its value comes from."""

from scrape_yp.settings.model import Settings

__all__ = ["Settings"]
