"""How a crawl is doing, in words that need no manual. The page and the terminal both show it."""

import math
import signal
import time
from dataclasses import dataclass, replace
from typing import Literal

from scrape_yp.db.reports.census import Census
from scrape_yp.errors import ExitCode
from scrape_yp.option_names import phrase
from scrape_yp.report.snapshot import Snapshot
from scrape_yp.resilience import advice
from scrape_yp.resilience.gate_state import Reason
from scrape_yp.words import counted, duration

_SLACK = 5.0  # seconds beyond two gaps with nothing saved, before that is worth a warning
_LONGEST_VISIT = 60.0


@dataclass(frozen=True, slots=True)
class Health:
    """The fields are those of `progress --json`."""

    level: Literal["ok", "idle", "attention"]
    title: str
    text: str
    carries_on: bool = False  # whether the crawl goes on without the user
    must_act: bool = False
    quiet_for: float | None = None  # seconds with nothing saved, while it runs
    needs: tuple[str, ...] = ()  # what only a person can put right

    def __str__(self) -> str:
        return f"{self.title}. {self.text}"


def of(snapshot: Snapshot) -> Health:
    needs = [warning for host in snapshot.hosts for warning in host.warnings()]
    if snapshot.job.failed:
        needs.append(incomplete(snapshot.job.failed, snapshot.census))
    health = _while_running(snapshot) if snapshot.is_running else _at_rest(snapshot)
    return replace(health, needs=tuple(needs))


def incomplete(failed: int, census: Census) -> str:
    pages = "search or page", "searches or pages"
    names = pages if census.details.given_up else ("search", "searches")
    return f"{counted(failed, *names)} failed, so the list is incomplete."


def _while_running(snapshot: Snapshot) -> Health:
    run, site = snapshot.run, snapshot.site
    quiet = max(snapshot.now - max(snapshot.saved_at or 0, run.started_at if run else 0), 0)
    nothing = f"Nothing has been saved for {duration(math.ceil(quiet) or 1)}."
    trouble, cure = advice.trouble_and_cure(site.last_failure_type if site else None)
    patience = duration(max(snapshot.settings.give_up_after - quiet, 1))
    outlook = (
        f"If that lasts, it gives up in {patience}, and keeps what it has found. {cure}".strip()
    )
    usual = 2 * site.delay + _SLACK if site and snapshot.job.pages_left else _LONGEST_VISIT
    beat = max((worker.heartbeat_at for worker in snapshot.workers), default=snapshot.now)

    def warning(title: str, *sentences: str) -> Health:
        text = " ".join(filter(None, sentences))
        return Health("attention", title, text, carries_on=True, quiet_for=quiet)

    if snapshot.now - beat > snapshot.settings.heartbeat_interval + _SLACK:
        frozen = "It seems to be suspended. Stop it, and then resume it."
        return Health("attention", "Not responding", f"{nothing} {frozen}", False, True, quiet)
    if run and run.is_asked_to_stop:
        return Health(
            "idle", "Stopping", "It is saving the pages that are under way.", quiet_for=quiet
        )
    if site and site.paused_for:
        asked = site.pause_reason is Reason.COOLDOWN
        why = f"This is {site.pause_reason}." if asked else trouble
        verb = "carries on" if asked else "tries again"
        return warning(
            "Paused",
            why,
            f"It {verb} by itself in {duration(site.paused_for)}.",
            nothing,
            "" if asked else outlook,
            _other_cause(snapshot),
        )
    if trouble and snapshot.job.pages_left:
        return warning(
            "Trouble with the site",
            trouble,
            nothing,
            "It keeps trying by itself.",
            outlook,
            _other_cause(snapshot),
        )
    if not snapshot.workers:
        text = "It is getting ready." if snapshot.job.has_work else "It is writing its files."
        return Health("idle", "Starting" if snapshot.job.has_work else "Finishing", text, True)
    if quiet > usual:
        return warning("Waiting for the site", nothing, "It keeps trying by itself.")
    return Health("ok", "Crawling", f"{snapshot.headline()}.", carries_on=True, quiet_for=quiet)


def _at_rest(snapshot: Snapshot) -> Health:
    run, job, queue = snapshot.run, snapshot.job, snapshot.census
    if not (queue.targets.total or job.name):
        return Health("idle", "No crawl is running", "Nothing has been asked for yet.")
    if run and run.was_cut_short and (job.has_work or run.was_interrupted):
        title, why = _why_stopped(snapshot)
        return Health("attention", title, f"{why} All that it found is kept.", must_act=True)
    if job.has_work and job.name and run and run.job_id and job.pages:
        text = "Some of its work is still to do. Resume it whenever you like."
        return Health("attention", "Stopped", text, must_act=True)
    if job.has_work:
        waiting = counted(queue.searches.unfinished, "search is", "searches are")
        text = f"{waiting if queue.searches.unfinished else 'Some work is'} waiting for a start."
        return Health("attention", "No crawl is running", text, must_act=True)
    text = f"In all, {snapshot.headline()}."
    if job.goal and job.reached >= job.goal:
        reached = f"The goal of {counted(job.goal, 'lead')} is reached."
        return Health("idle", "Finished", f"{reached} {text}")
    if run and run.reason and run.exit_code in (ExitCode.BAD_INPUT, ExitCode.STOPPED):
        return Health(
            "attention", "Finished, but for its files", _reason_of(run.reason), must_act=True
        )
    if job.goal:
        text = f"There are only {job.reached:,} of the {job.goal:,} leads that you wanted. {text}"
    if job.cut:
        text += f" {counted(job.cut, 'search', 'searches')} ended before the site's list did."
    if queue.targets.unfinished:
        text += " Other work is still waiting."
    if job.cut or job.failed:
        return Health("attention", "Finished, but the list is incomplete", text)
    return Health("idle", "Finished", text)


def _why_stopped(snapshot: Snapshot) -> tuple[str, str]:
    run, site = snapshot.run, snapshot.site
    assert run is not None
    trouble, cure = advice.trouble_and_cure(site.last_failure_type if site else None)
    if site and site.paused_for and site.pause_reason is Reason.COOLDOWN:
        then = time.strftime("%A at %H:%M", time.localtime(snapshot.now + site.paused_for + 59))
        wait = f"The site asked for a pause, which has {duration(site.paused_for)} to go."
        return "Stopped", f"{wait} Come back on {then}, and resume."
    if run.exit_code is None:
        return "Interrupted", "The last run was killed, or its computer was turned off. Resume it."
    if run.exit_code in (128 + signal.SIGINT, 128 + signal.SIGTERM):
        return "Stopped", "It was asked to stop. Resume it whenever you like."
    if trouble and run.exit_code == ExitCode.STOPPED:
        return "Stopped", f"{trouble} {cure} {_other_cause(snapshot)}".strip()
    if (
        snapshot.job.visits_left
        and not snapshot.job.pages_left
        and run.exit_code == ExitCode.STOPPED
    ):
        return "Stopped", phrase(
            run.reason or "",
            page="The websites could not be visited. Check your internet connection, and resume.",
        )
    return "Stopped", _reason_of(run.reason)


def _reason_of(reason: str | None) -> str:
    """The reason in full for a terminal. The page hides it, as it may name flags or libraries."""
    return phrase(reason or "", page="Something went wrong: see the technical details below.")


def _other_cause(snapshot: Snapshot) -> str:
    site = snapshot.site
    return advice.at_the_start(site.last_failure_type) if site and not snapshot.job.pages else ""
