"""Odd status lines and headers, which both transports must read alike."""

import pytest

from scrape_yp.resilience import FetchError
from tests.harness import FIRST_PAGE, PLUMBERS
from tests.misbehaviours import headed, raw

OK = b"HTTP/1.1 200 OK\n"
HINTS = b"HTTP/1.1 103 Early Hints\nLink: </a.css>; rel=preload\nRetry-After: 9\n\n"


def test_a_crawl_is_saved_despite_a_cookie_that_is_not_utf8(program, transport):
    program.site.break_(headed(OK + b"Set-Cookie: loc=Espa\xf1ola"))
    program.run(*PLUMBERS, transport=transport)
    program.assert_has_truth(FIRST_PAGE)


@pytest.mark.parametrize(
    "head",
    [
        OK + b"Set-Cookie: loc=Espa\xf1ola",
        OK + b"Set-Cookie: a\xf1o=1",
        OK + b"Set-Cookie: a=1; Path=/\xf1",
        OK + b"Set-Cookie: a=1\t2",
        OK + "Set-Cookie: price=5€".encode(),
        OK + b"X-Town: Espa\xf1ola",
        OK + b"X-A\xf1o: 1",
        OK + b"X-Folded: a\n b",
        OK + b" folded: onto nothing",
        OK + b"Content-Type: text/html; charset=\xf1",
        b"HTTP/1.1 200 Tr\xe8s bien",
    ],
)
def test_odd_bytes_in_the_head_cost_no_page_and_no_other_cookie(site, visit, head):
    site.break_(headed(head + b"\nSet-Cookie: good=1"))
    visitor = visit()
    assert [len(visitor.page().listings) for _ in range(2)] == [30, 30]
    assert "good=1" in site.requests[1].headers["cookie"]


@pytest.mark.parametrize("interim", [HINTS, b"HTTP/1.1 102 Processing\n\n" + HINTS * 2])
def test_interim_replies_are_passed_over(site, visit, interim):
    site.break_(headed(interim + OK + b"Server: x"))
    visitor = visit()
    assert (len(visitor.page().listings), visitor.cooldown()) == (30, 0)


@pytest.mark.parametrize("head", [HINTS.strip(), b"SSH-2.0"])
def test_a_head_that_leads_to_no_page_is_a_named_failure(site, visit, head):
    site.break_(raw(head))
    with pytest.raises(FetchError):
        visit().page()


@pytest.mark.parametrize(
    ("query", "sent"),
    [
        ("Española".encode(), "Espa%C3%B1ola"),
        ("Åvoilà".encode(), "%C3%85voil%C3%A0"),
        (b"Espa\xf1ola", "Espa%F1ola"),
        (b"Espa%C3%B1ola", "Espa%C3%B1ola"),
    ],
)
def test_a_location_is_asked_for_byte_for_byte(site, visit, query, sent):
    site.break_(raw(b"HTTP/1.1 302 Found\nLocation: ?q=" + query), times=1)
    visit().page()
    assert site.requests[1].path == f"{FIRST_PAGE}?q={sent}"
