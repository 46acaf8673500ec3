"""Retry-After reaches the gate whatever the status, and whatever follows the header."""

import pytest

from scrape_yp.resilience import FetchError
from tests.harness import FIRST_PAGE
from tests.misbehaviours import headed, raw

BROKEN_BODIES = {
    "cut": (b"Content-Length: 1000", b"<html>"),
    "silent": (b"Content-Length: 1000", b""),
    "too large": (b"Content-Length: 600000", b"x" * 600_000),
    "bad gzip": (b"Content-Length: 8\nContent-Encoding: gzip", b"not gzip"),
}


@pytest.fixture(params=["page", "robots"])
def ask(request):
    return lambda visitor: getattr(visitor, request.param)()


@pytest.mark.parametrize("fault", BROKEN_BODIES)
def test_a_429_with_a_broken_body_is_a_rate_limit(site, visit, ask, fault):
    fields, body = BROKEN_BODIES[fault]
    head = b"HTTP/1.1 429 Slow\nRetry-After: 3600\n" + fields
    site.break_(raw(head, body, then_silence=fault == "silent"))
    visitor = visit(max_page_bytes=1000, request_timeout=1 if fault == "silent" else 30)
    with pytest.raises(FetchError) as caught:
        ask(visitor)
    assert (caught.value.type, visitor.cooldown()) == ("RATE_LIMIT", 3600)


@pytest.mark.parametrize(
    ("status", "kind"),
    [(200, "NETWORK"), (302, "NETWORK"), (403, "BLOCKED"), (404, "NETWORK"), (503, "SERVER")],
)
def test_any_cut_reply_keeps_its_wait(site, visit, ask, status, kind):
    site.break_(raw(b"HTTP/1.1 %d X\nRetry-After: 3600\nLocation: /a\nContent-Length: 9" % status))
    visitor = visit()
    with pytest.raises(FetchError) as caught:
        ask(visitor)
    assert (caught.value.type, visitor.cooldown()) == (kind, 3600)


def test_a_redirect_is_followed_only_after_its_wait(site, visit, ask):
    site.break_(raw(b"HTTP/1.1 302 X\nRetry-After: 3600\nLocation: ?moved"), times=1)
    visitor = visit()
    ask(visitor)
    assert (visitor.waits[0].seconds, len(site.requests)) == (3600, 2)


def test_a_redirect_that_is_not_followed_keeps_its_wait(site, visit, ask):
    site.break_(raw(b"HTTP/1.1 302 X\nRetry-After: 3600\nLocation: ftp://127.0.0.1/"))
    visitor = visit()
    with pytest.raises(FetchError):
        ask(visitor)
    assert visitor.cooldown() == 3600


@pytest.mark.parametrize(("status", "path"), [(200, FIRST_PAGE), (200, None), (404, None)])
def test_an_answer_that_is_no_failure_keeps_its_wait(site, visit, status, path):
    site.break_(headed(b"HTTP/1.1 %d X\nRetry-After: 3600" % status))
    visitor = visit()
    assert visitor.page(path) if path else visitor.robots()
    assert visitor.cooldown() == 3600


@pytest.mark.parametrize(
    "values",
    [
        (b"3600", b"5"),
        (b"5", b"3600"),
        (b"Mon, 01 Jan 2001 01:00:00 GMT", b"5"),
        (b"Mon, 01 Jan 2001 00:00:05 GMT", b"Mon, 01 Jan 2001 01:00:00 GMT"),
    ],
)
def test_of_two_headers_the_longest_applies(site, visit, values):
    head = b"HTTP/1.1 429 X\nDate: Mon, 01 Jan 2001 00:00:00 GMT\nRetry-After: %s\nretry-after: %s"
    site.break_(raw(head % values))
    visitor = visit()
    with pytest.raises(FetchError):
        visitor.page()
    assert visitor.cooldown() == 3600
