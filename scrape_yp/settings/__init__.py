"""Every setting, and where its value comes from."""

from scrape_yp.settings.model import Settings, user_path

__all__ = ["Settings", "user_path"]
