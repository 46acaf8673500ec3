"""A host's metrics and the state of its gate."""

import collections
from dataclasses import dataclass
from typing import Self

from scrape_yp.db.queue import counters
from scrape_yp.resilience import FailureType, metrics
from scrape_yp.resilience.gate_state import GateState, Reason
from scrape_yp.sources import yellowpages
from scrape_yp.words import counted, duration

_BLANK_CARDS_TO_WARN = 50


@dataclass(frozen=True, slots=True)
class Metrics:
    """The fields are those of `progress --json`."""

    requests: int
    successes: int
    failures: dict[str, int]
    retries: int
    permanent_failures: int
    rate_limits: int
    breaker_openings: int
    mean_latency: float | None  # seconds

    @classmethod
    def of(cls, totals: collections.Counter[str]) -> Self:
        requests = totals[metrics.REQUESTS]
        return cls(
            requests,
            totals[metrics.SUCCESSES],
            {kind.value: totals[metrics.failures(kind)] for kind in FailureType},
            totals[metrics.RETRIES],
            totals[metrics.PERMANENT_FAILURES],
            totals[metrics.RATE_LIMITS],
            totals[metrics.BREAKER_OPENINGS],
            round(totals[metrics.LATENCY_MS] / requests / 1000, 3) if requests else None,
        )

    def sentence(self) -> str:
        parts = [counted(self.requests, "request"), f"{self.successes:,} good"]
        if failures := ", ".join(f"{kind} {n:,}" for kind, n in self.failures.items() if n):
            parts.append(f"{sum(self.failures.values()):,} failed ({failures})")
        if self.retries:
            parts.append(counted(self.retries, "retry", "retries"))
        if self.breaker_openings:
            parts.append(counted(self.breaker_openings, "pause"))
        if self.mean_latency is not None:
            parts.append(f"{self.mean_latency * 1000:,.0f} ms each")
        return ", ".join(parts)


@dataclass(frozen=True, slots=True)
class HostReport:
    """The fields are those of `progress --json`."""

    host: str
    metrics: Metrics
    breaker: str
    paused_for: float  # seconds
    pause_reason: Reason | None
    slowdown: float
    delay: float  # seconds between requests
    last_failure: str | None
    last_failure_type: FailureType | None
    blank_fields: dict[str, int]  # how many cards in a row have lacked each
    layout_changes: tuple[str, ...]  # the parts that the latest lists have lacked

    @classmethod
    def of(cls, gate: GateState, rate: float, host: str, totals: collections.Counter[str]) -> Self:
        pause = gate.pause()
        blank = {
            name.removeprefix(counters.BLANK): cards
            for name, cards in totals.items()
            if name.startswith(counters.BLANK)
        }
        return cls(
            host,
            Metrics.of(totals),
            gate.breaker.state,
            round(max(gate.cooldown, gate.breaker.rest), 1),
            pause.reason if pause else None,
            round(gate.slowdown, 2),
            round(max(60 / rate, gate.crawl_delay) * gate.slowdown, 2),
            gate.cause or None,
            gate.cause_type,
            {
                f: blank[f]
                for f in yellowpages.WATCHED_FIELDS
                if blank.get(f, 0) >= _BLANK_CARDS_TO_WARN
            },
            tuple(part for part in yellowpages.WARNINGS if part in blank),
        )

    @property
    def is_refusing(self) -> bool:
        return self.last_failure_type in (FailureType.BLOCKED, FailureType.RATE_LIMIT)

    def pause(self) -> str | None:
        if not self.paused_for:
            return None
        return (
            f"{self.host} gets no request for {duration(self.paused_for)} more: "
            f"{self.pause_reason}. Last failure: {self.last_failure}."
        )

    def warnings(self) -> list[str]:
        changes = (yellowpages.WARNINGS[part] for part in self.layout_changes)
        return [*changes, *self.field_warnings().values()]

    def field_warnings(self) -> dict[str, str]:
        return {
            field: f"Warning: {field} is blank for the last {cards:,} businesses, which is "
            "unusual. The site's layout may have changed."
            for field, cards in self.blank_fields.items()
        }
