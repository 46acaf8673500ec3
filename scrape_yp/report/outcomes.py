"""How a search ended, and what to do about it, in words that name no flag."""

from scrape_yp.db.records import Outcome, Source, Status
from scrape_yp.db.reports.overview import TargetRecord
from scrape_yp.sources import yellowpages

_UNDER_WAY = {Status.PLANNED: "Waiting", Status.IN_PROGRESS: "In progress"}
_WORDS = {
    Outcome.COMPLETE: ("Complete", ""),
    Outcome.TOWN_COMPLETE: ("Complete for the town", ""),
    Outcome.EMPTY: ("Nothing listed", "Check the category's spelling."),
    Outcome.CAPPED: ("Stopped at the page limit", "Ask for it again with a higher limit, or none."),
    Outcome.REMOVED: ("Removed", "Ask for it again to carry on with it."),
    Outcome.SHORT: ("Ended too soon", "Try again later."),
    Outcome.UNCONFIRMED: (
        "End not confirmed", "It may well be whole. If the site shows more, try again later.",
    ),
    Outcome.INVALID_LOCATION: (
        "Unknown place", "Check the place's spelling, or try a larger town nearby.",
    ),
    Outcome.NOT_FOUND: ("Page not found", "Check the category and the place."),
    Outcome.DISALLOWED: ("Forbidden", "The site forbids crawlers this page, and scrape-yp obeys."),
    Outcome.REPEATING: ("Pages repeat", "The site's paging misbehaved. Try again later."),
    Outcome.LAYOUT_CHANGED: (
        "Could not be read", "The site may have changed. Look for a newer scrape-yp.",
    ),
    Outcome.RETRIES_EXHAUSTED: (
        "Kept failing", "This page kept failing while others worked. Try again later.",
    ),
    Outcome.KILLS_WORKERS: (
        "Crashes the crawler", "This page crashes or hangs the crawler. Please report it.",
    ),
}  # fmt: skip

LABELS = {outcome: label for outcome, (label, _) in _WORDS.items()}


def label(target: TargetRecord) -> str:
    return LABELS[Outcome(target.outcome)] if target.outcome else _UNDER_WAY[Status(target.status)]


def with_code(target: TargetRecord) -> str:
    """The label, and beside it the name that `--outcome` and the manual use."""
    return f"{label(target)} ({target.outcome or target.status})"


def advice(target: TargetRecord) -> str:
    if target.outcome == Outcome.CAPPED and target.page_current >= yellowpages.LAST_PAGE:
        return "The site shows no more for one search. Search smaller places for the rest."
    if target.outcome == Outcome.EMPTY and target.source == Source.OVERTURE:
        return "Try a wider area, or a related trade."
    if target.outcome == Outcome.NOT_FOUND and target.site_total:
        return "The site has given this list before. Try again later."
    return _WORDS[Outcome(target.outcome)][1] if target.outcome else ""
