"""Checking what a crawl left against the site's own truth and request log. Pure."""

import collections
import json
import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import asdict

from scrape_yp.leads.company import COMPANY_FIELDS, Company
from scrape_yp.practice.drill.chaos import Record
from scrape_yp.practice.loopback_hosts import Hit
from scrape_yp.practice.site import Request

# The budget is kept where requests leave. They arrive up to this much later on a busy machine.
TRANSIT = 0.1
_NOT_SEEN = "not seen"
_SLOWEST_MEDIAN_RECOVERY = 5.0  # about five times what two cores need


@dataclass(frozen=True, slots=True)
class Evidence:
    truth: Mapping[str, Company]
    true_pages: int
    exported: Sequence[Mapping[str, Any]]
    pages_saved: int
    targets_not_done: int
    integrity: str
    requests: Sequence[Request]
    gap: float  # seconds a request
    burst: int
    record: Record
    website_hits: Sequence[Hit] | None = None  # None if no website was to be visited
    website_gap: float = 0


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    found: str
    allowed: str
    passed: bool


def audit(evidence: Evidence) -> list[Check]:
    truth, record = evidence.truth, evidence.record
    copies = collections.Counter(row["ypid"] for row in evidence.exported)
    wrong = sum(not _matches(row, truth.get(row["ypid"])) for row in evidence.exported)
    sent = _without_thawed([request.at for request in evidence.requests], record.thaws)
    # A check passes only on evidence: no breach among no rows, or after no kill, shows nothing.
    was_tried = bool(truth and record.kills and record.empty_pages and record.pages_without_pager)
    has_rows, has_log = bool(evidence.exported), len(evidence.requests) >= evidence.true_pages > 0
    pages_off = abs(evidence.pages_saved - evidence.true_pages)
    may_repeat = record.workers_killed + record.workers_cut_off + len(record.thaws)
    return [
        _at_most("Rows lost", len(truth.keys() - copies.keys()), seen=was_tried),
        _at_most("Rows doubled", copies.total() - len(copies), seen=has_rows),
        _at_most("Rows wrong", wrong, seen=has_rows),
        _at_most("Pages lost or saved twice", pages_off, seen=evidence.true_pages > 0),
        _at_most("Searches or pages not done", evidence.targets_not_done, seen=bool(truth)),
        _at_most("Pages fetched again", fetched_again(evidence.requests), may_repeat, seen=has_log),
        _at_most(
            "Requests over budget", over_budget(sent, evidence.gap, evidence.burst), seen=has_log
        ),
        *_website_checks(evidence),
        *_job_checks(record),
        Check("Database integrity", evidence.integrity, "ok", evidence.integrity == "ok"),
        _at_most("Runs that did not exit 0", record.bad_exits, seen=record.runs_ended > 0),
        _at_most("Processes left behind", record.left_behind, seen=record.processes_watched > 0),
        _recovery("Worker's death to next claim", record.reclaim_times, record),
        _recovery("Restart to first request", record.restart_times, record),
    ]


def _job_checks(record: Record) -> list[Check]:
    if not record.jobs_off:  # the drill on PostgreSQL has no jobs
        return []
    was_tried = record.deliveries_killed > 0
    return [
        _at_most("Rows amiss in a job's list", sum(record.jobs_off), seen=True),
        _at_most("Leads never delivered", record.never_delivered, seen=was_tried),
        _at_most("Leads delivered twice", record.delivered_twice, seen=was_tried),
    ]


def _website_checks(evidence: Evidence) -> list[Check]:
    if evidence.website_hits is None:
        return []
    by_port = collections.defaultdict(list)
    for hit in evidence.website_hits:
        by_port[hit.port].append(hit.at)
    excess = sum(
        over_budget(_without_thawed(times, evidence.record.thaws), evidence.website_gap, 1)
        for times in by_port.values()
    )
    return [_at_most("Over a website's budget", excess, seen=bool(by_port))]


def rows_off(exported: Sequence[Mapping[str, Any]], due: Mapping[str, Company]) -> int:
    """How many rows a list lacks, has wrong, or should not have. A business has one name."""
    listings = collections.defaultdict(set)
    for ypid, company in due.items():
        listings[company.name].add(ypid)
    right = {
        row["name"]
        for row in exported
        if listings.get(row["name"]) == set(row["merged_ypids"] or [row["ypid"]])
        and (row["merged_ypids"] or _matches(row, due[row["ypid"]]))
    }
    return max(len(exported), len(listings)) - len(right)


def fetched_again(requests: Sequence[Request]) -> int:
    """Healthy answers for a page that had had one already. Tests of the host do not count."""
    served = [request.path for request in requests if not request.faulted and not request.is_reload]
    return len(served) - len(set(served))


def over_budget(times: Sequence[float], gap: float, burst: int) -> int:
    """How many requests broke the rule that no window holds more than its budget plus the burst."""
    capacity = burst + TRANSIT / gap
    tokens, last, excess = capacity, float("-inf"), 0
    for now in sorted(times):
        tokens, last = min(tokens + (now - last) / gap, capacity), now
        if tokens >= 1:
            tokens -= 1
        else:
            excess += 1
    return excess


def _without_thawed(times: list[float], thaws: Sequence[float]) -> list[float]:
    """A worker frozen between taking a token and using it sends that one request late."""
    late = {next((at for at in times if 0 <= at - thaw <= TRANSIT), None) for thaw in thaws}
    return [at for at in times if at not in late]


def _matches(row: Mapping[str, Any], company: Company | None) -> bool:
    exported = {name: row.get(name) for name in COMPANY_FIELDS}
    return company is not None and exported == json.loads(json.dumps(asdict(company)))


def _at_most(name: str, found: int, allowed: int = 0, *, seen: bool) -> Check:
    if not (seen or found):
        return Check(name, _NOT_SEEN, f"{allowed:,}", False)
    return Check(name, f"{found:,}", f"{allowed:,}", found <= allowed)


def _recovery(name: str, times: Sequence[float], record: Record) -> Check:
    """A machine on which even the first start was slow is allowed longer to recover."""
    slowest = max(_SLOWEST_MEDIAN_RECOVERY * record.machines, math.ceil(3 * record.first_start))
    allowed = f"median {slowest:g} s"
    if not times:
        return Check(name, _NOT_SEEN, allowed, False)
    median = statistics.median(times)
    found = f"median {median:.2f} s, worst {max(times):.2f} s"
    return Check(name, found, allowed, median <= slowest)
