"""A page that would take any time or memory costs little, and is named."""

import pytest

from scrape_yp.practice import pages
from tests.harness import FIRST_PAGE, PLUMBERS, page
from tests.misbehaviours import drip, rewrite

pytestmark = [pytest.mark.cold, pytest.mark.two_workers]

REOPENED_TAGS = b"<p>%s</p>%s" % (
    b"".join(b"<b a%d>" % n for n in range(2000)),
    b"<p>x</p>" * 30_000,
)
UNCLOSED_CARD = b'<div class="result" data-ypid="7"><a class="business-name">Seven</a>'

HANG_ON_PAGE_THREE = """
import sys
if "-P" in sys.orig_argv:
    import ctypes, time
    from scrape_yp.sources import yellowpages
    real = yellowpages.next_step
    def next_step(claim, *rest):
        if claim.page_current == 2:
            {hang}
        return real(claim, *rest)
    yellowpages.next_step = next_step
"""


def test_markup_that_takes_gigabytes_is_stopped_at_the_limit(program):
    program.site.break_(rewrite((b"<body>", b"<body>" + REOPENED_TAGS)), "page=3")
    result = program.run(*PLUMBERS, expect=1)
    assert "to read the page" in result.out
    assert program.targets("status, page_current") == [("STUCK", 2)]
    assert program.asked().count(page(3)) == 2


def test_check_and_parse_keep_to_the_same_limit(program):
    program.site.break_(rewrite((b"<body>", b"<body>" + REOPENED_TAGS)), "plumbers")
    assert "which is the limit" in program.run("check", expect=3).err
    body = pages.respond(program.site.directory, FIRST_PAGE).body
    (program.folder / "a.html").write_bytes(body.replace(b"<body>", b"<body>" + REOPENED_TAGS))
    assert "which is the limit" in program.run("parse", "a.html", expect=2).err


def test_thousands_of_unclosed_cards_are_no_list(program):
    program.site.break_(rewrite((b'organic">', b'organic">' + UNCLOSED_CARD * 2000)), "page=3")
    program.run(*PLUMBERS, expect=1)
    assert program.targets("outcome") == [("layout_changed",)]


def test_a_slow_site_makes_nothing_stuck_whatever_the_hang_timeout(program):
    program.site.break_(drip, "page=3", times=2)
    result = program.run(*PLUMBERS, request_timeout=3, hang_timeout=1.5, max_crashes=1)
    assert "starting another" not in result.err
    program.assert_has_truth(FIRST_PAGE)


@pytest.mark.parametrize(
    "hang", ["time.sleep(60)", "ctypes.PyDLL(None).sleep(60)"], ids=["beating", "holding the GIL"]
)
def test_a_page_that_hangs_its_worker_ends_stuck(program, hang):
    program.inject(HANG_ON_PAGE_THREE.format(hang=hang))
    limits = {"heartbeat_interval": 0.1, "lease_timeout": 1.5, "hang_timeout": 3}
    program.run(*PLUMBERS, **limits, request_timeout=1, max_crashes=2, expect=1)
    assert program.targets("outcome, page_current") == [("kills_workers", 2)]
