"""The status document, in Prometheus's format."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from scrape_yp.report.dashboard_status import Document

_HOST_COUNTERS = (
    "requests", "successes", "retries", "permanent_failures", "rate_limits", "breaker_openings",
)  # fmt: skip
_BREAKDOWNS = (
    ("targets", "status", "Targets by status"),
    ("outcomes", "outcome", "Targets by outcome"),
    ("websites", "status", "Visits to websites, by status"),
    ("website_findings", "finding", "Visited websites, by what was found"),
)


def exposition(status: Document) -> bytes:
    registry = CollectorRegistry()
    registry.register(_Collector(status))
    return generate_latest(registry)


class _Collector(Collector):
    def __init__(self, status: Document) -> None:
        self._status = status

    def collect(self) -> Iterator[Metric]:
        status = self._status
        yield GaugeMetricFamily(
            "scrape_yp_up", "Whether the database was read", "error" not in status
        )
        if "error" in status:
            return
        yield GaugeMetricFamily("scrape_yp_workers", "Live workers", len(status["workers"]))
        yield GaugeMetricFamily("scrape_yp_companies", "Businesses stored", status["companies"])
        yield GaugeMetricFamily("scrape_yp_pages_left", "An estimate", status["pages_left"])
        yield CounterMetricFamily("scrape_yp_pages", "Pages saved", status["pages"])
        for name, label, meaning in _BREAKDOWNS:
            family = GaugeMetricFamily(f"scrape_yp_{name}", meaning, labels=[label])
            for value, count in status[name].items():
                family.add_metric([str(value)], count)
            yield family
        yield from _host_metrics(status["hosts"])


def _host_metrics(hosts: list[Document]) -> Iterator[Metric]:
    for name in _HOST_COUNTERS:
        counter = CounterMetricFamily(f"scrape_yp_{name}", "By host", labels=["host"])
        for host in hosts:
            counter.add_metric([host["host"]], host["metrics"][name])
        yield counter
    failures = CounterMetricFamily(
        "scrape_yp_failures", "By host and type", labels=["host", "type"]
    )
    paused = GaugeMetricFamily("scrape_yp_paused_seconds", "Left of a pause", labels=["host"])
    slowdown = GaugeMetricFamily("scrape_yp_slowdown", "Times the usual gap", labels=["host"])
    for host in hosts:
        paused.add_metric([host["host"]], host["paused_for"])
        slowdown.add_metric([host["host"]], host["slowdown"])
        for kind, count in host["metrics"]["failures"].items():
            failures.add_metric([host["host"], kind], count)
    yield from (failures, paused, slowdown)
