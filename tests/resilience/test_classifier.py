import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_yp.resilience.classifier import Classifier
from scrape_yp.resilience.retry_after import LONGEST, seconds_asked
from scrape_yp.settings import Settings
from scrape_yp.sources.yellowpages.page import Page, PageKind

NOON = 1798200000.0  # Fri, 25 Dec 2026 12:00:00 GMT


def classify(status, kind="unknown", headers=None, **settings):
    page = Page(PageKind(kind), ("a listing",) * (kind == "results"))
    return Classifier(Settings(**settings)).response(status, headers or {}, b"", page.content, NOON)


@pytest.mark.parametrize(
    ("status", "kind", "verdict"),
    [
        (200, "results", None),
        (200, "invalid_location", None),
        (404, "no_results", None),
        (408, "unknown", "NETWORK temporary"),
        (500, "results", "SERVER temporary"),
        (522, "blocked", "SERVER temporary"),
        (429, "unknown", "RATE_LIMIT rate_limited"),
        (401, "unknown", "BLOCKED temporary"),
        (403, "results", "BLOCKED temporary"),
        (200, "blocked", "BLOCKED temporary"),
        (404, "blocked", "BLOCKED temporary"),
        (503, "blocked", "BLOCKED temporary"),
        (404, "unknown", "NOT_FOUND permanent"),
        (410, "unknown", "NOT_FOUND permanent"),
        (200, "unknown", "UNKNOWN unknown"),
        (418, "unknown", "UNKNOWN unknown"),
    ],
)
def test_responses(status, kind, verdict):
    error = classify(status, kind)
    assert (error and f"{error.type} {error.disposition}") == verdict


def test_the_retried_statuses_and_curl_codes_are_settings():
    assert [classify(status, retry_statuses=(418,)).type for status in (418, 500)] == [
        "SERVER",
        "UNKNOWN",
    ]
    classifier = Classifier(Settings(retry_curl_codes=(63,)))
    assert [classifier.curl_code(code, proxied=False).type for code in (63, 7)] == [
        "NETWORK",
        "UNKNOWN",
    ]


def test_a_refusal_is_the_proxys_fault_only_when_there_is_one():
    classifier = Classifier(Settings())
    assert classifier.curl_code(7, proxied=True).type == "PROXY"
    assert classifier.curl_code(7, proxied=False).type == "NETWORK"
    assert classifier.curl_code(56, proxied=True).type == "NETWORK"


def test_every_429_cools_down_and_other_failures_only_when_asked():
    assert classify(429).retry_after == classify(429, "blocked").retry_after == 60
    assert classify(503).retry_after is None
    assert classify(503, headers={"retry-after": "7"}).retry_after == 7


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("7", 7),
        ("0", 0),
        ("Fri, 25 Dec 2026 12:02:00 GMT", 120),
        ("Friday, 25-Dec-26 12:02:00 GMT", 120),
        ("Fri Dec 25 12:02:00 2026", 120),
        ("Thu, 24 Dec 2026 12:00:00 GMT", 60),
        ("0.5", 60),
        ("90.5", 90.5),
        ("-5", 60),
        ("nan", 60),
        ("9999999999", LONGEST),
        ("9" * 5000, LONGEST),
        ("7, 90, 8", 90),
        ("soon, 90", 90),
        ("7,", 7),
        ("7, Fri, 25 Dec 2026 12:02:00 GMT", 120),
        ("Fri, 25 Dec 2026 12:00:05 GMT, Friday, 25-Dec-26 12:00:09 GMT, 7", 9),
    ],
)
def test_retry_after(value, seconds):
    assert seconds_asked({"retry-after": value}, NOON, default=60) == seconds


def test_a_date_is_measured_on_the_servers_clock():
    headers = {
        "retry-after": "Mon, 01 Jan 2001 00:00:09 GMT",
        "date": "Mon, 01 Jan 2001 00:00:00 GMT",
    }
    assert seconds_asked(headers, NOON, default=60) == 9


@given(st.text(min_size=1).filter(str.strip) | st.from_regex(r"\d+ Dec \d+ \d+:\d+ [+-]\d+"))
def test_any_retry_after_gives_a_bounded_wait(value):
    assert 0 <= seconds_asked({"retry-after": value}, NOON, default=60) <= LONGEST
