"""How long new work may take, before any of it is fetched."""

from scrape_yp.report.snapshot import GUESSED_PAGES
from scrape_yp.settings import Settings
from scrape_yp.words import counted, duration


def estimate(settings: Settings, searches: int, page_limit: int) -> str:
    def time_for(pages: int) -> str:
        return duration(searches * pages * 60 / settings.host_rate)

    usual = min(GUESSED_PAGES, page_limit)
    worst = f", and at most {time_for(page_limit)}" if page_limit > usual else ""
    return (
        f"At {settings.host_rate:g} requests a minute, {counted(searches, 'search', 'searches')} "
        f"may take {time_for(usual)} (at {counted(usual, 'page')} each){worst}."
    )
