"""Why a run stopped, and what its operator can do about it."""

from pathlib import Path

from scrape_yp.option_names import phrase
from scrape_yp.resilience.errors import FailureType, FetchError
from scrape_yp.resilience.gate_state import Wait
from scrape_yp.settings import Host, Settings
from scrape_yp.words import duration

# What is wrong, and what a person can do about it.
_TROUBLES = {
    FailureType.NETWORK: (
        "The site cannot be reached.",
        "Check your internet connection, and that the site opens in a browser.",
    ),
    FailureType.SERVER: ("The site is having trouble.", "Try again later."),
    FailureType.RATE_LIMIT: (
        "The site asked us to slow down.",
        "Try again later, at a lower rate.",
    ),
    FailureType.BLOCKED: (
        "The site is refusing our requests.",
        "scrape-yp does not get round a block. Wait some hours, then try again at a lower rate.",
    ),
    FailureType.PROXY: ("Your proxy is not working.", "Check the proxies setting, then try again."),
    FailureType.UNKNOWN: (
        "The site sends pages that we cannot read.",
        "Check base_url. If it is right, the site may have changed: look for a newer scrape-yp.",
    ),
}
_ON_THE_PAGE = {  # the advice on the dashboard, which has no settings
    FailureType.RATE_LIMIT: "Try again later.",
    FailureType.BLOCKED: "scrape-yp does not get round a block. Wait some hours, then try again.",
    FailureType.UNKNOWN: "The site may have changed. Look for a newer scrape-yp.",
}
_ABROAD = (
    "The site is also reported to refuse IP addresses outside the US. If you connect from another "
    "country, waiting may not help."
)


def trouble_and_cure(failure: FailureType | None) -> tuple[str, str]:
    if failure not in _TROUBLES:
        return "", ""
    trouble, what_to_do = _TROUBLES[failure]
    return trouble, phrase(what_to_do, page=_ON_THE_PAGE.get(failure, what_to_do))


def cure(failure: FailureType | None, *, from_the_start: bool = False) -> str:
    """What is wrong and what to do. `from_the_start` means that the site has served no page yet."""
    usual = " ".join(trouble_and_cure(failure)).strip()
    return f"{usual} {at_the_start(failure)}".strip() if from_the_start else usual


def at_the_start(failure: FailureType | None) -> str:
    """Extra advice for a failure that came before any page, which our pace cannot have caused."""
    return _ABROAD if failure is FailureType.BLOCKED else ""


def never_reached(host: Host, error: FetchError) -> str:
    what_to_do = cure(error.type, from_the_start=True)
    return f"{host.name} has not given us one good page. {error.summary}. {what_to_do}"


def no_progress(
    settings: Settings, summary: str | None, failure: FailureType | None, *, from_the_start: bool
) -> str:
    stalled = f"No page was saved for {duration(settings.give_up_after)} (give_up_after)."
    if summary:
        what_to_do = cure(failure, from_the_start=from_the_start)
        return f"{stalled} The last failure was {summary}. {what_to_do}".strip()
    return f"{stalled} Raise give_up_after, or --rate."


def paused(settings: Settings, host: Host, cause: str) -> str:
    stalled = f"No page of {host.name} has been saved for {duration(settings.notify_after)}."
    outlook = f"The crawl goes on trying, and stops after {duration(settings.give_up_after)}."
    return " ".join(filter(None, [stalled, cause, outlook]))


def wait_too_long(host: Host, wait: Wait, record: str) -> str:
    return (
        f"{host.name} wants no request for {duration(wait.seconds)} ({wait.reason}), which is "
        f"longer than give_up_after. Come back then, or raise give_up_after to wait it out. The "
        f"wait is recorded in {record}."
    )


def overture_failed(reason: str, failure: FailureType | None) -> str:
    """`failure` is None if Overture answered, but with data that could not be understood."""
    is_passing = failure in (FailureType.NETWORK, FailureType.SERVER, FailureType.PROXY)
    what_to_do = (
        trouble_and_cure(failure)[1]
        if is_passing
        else ("Try again later. If it lasts, check overture_url, and look for a newer scrape-yp.")
    )
    return f"Overture could not be read: {reason}. {what_to_do}"


def site_changed(host: Host, evidence: Path | None) -> str:
    kept = f" It is saved as {evidence}." if evidence else ""
    return (
        f"The layout of {host.name} has changed: a page that could be read before is now of "
        f"no known kind.{kept} Look for a newer scrape-yp, or report it with that page."
    )
