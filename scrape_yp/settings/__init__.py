"""Every setting, and where its value comes from."""

from scrape_yp.settings.model import Host, Settings, user_path

__all__ = ["Host", "Settings", "user_path"]
