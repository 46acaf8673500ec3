"""A website's budget holds where its requests arrive, not only where they are booked."""

import time

from scrape_yp.fetch.website_client import WebsiteClient
from scrape_yp.resilience.website_pace import WebsitePace
from scrape_yp.settings import Settings

SETTINGS = Settings(website_rate=60, allowed_networks=("127.0.0.1/32",))


class StallsOnce(WebsitePace):
    """The first request is held up just after it is booked, as on a busy machine."""

    stall = 0.9

    def take(self, gaps):
        if not (wait := super().take(gaps)):
            time.sleep(self.stall)
            self.stall = 0
        return wait


def test_a_request_that_leaves_late_delays_the_next_one_even_of_another_visit(site, tmp_path):
    for pace in (StallsOnce(tmp_path), WebsitePace(tmp_path)):
        with WebsiteClient(SETTINGS, pace, None) as client:
            client.get(f"{site.url}/robots.txt", 1000)
    first, second = (request.at for request in site.requests)
    assert second - first > 0.6  # 1 s is due, but the server too may be held up


def test_the_time_that_an_answer_takes_counts_toward_the_gap(site, tmp_path):
    def slowly(exchange):
        time.sleep(1.5)
        exchange.send(exchange.healthy())

    site.break_(slowly)
    with WebsiteClient(SETTINGS, WebsitePace(tmp_path), None) as client:
        client.get(f"{site.url}/robots.txt", 1000)
        assert client.rest(site.url) < 0.5
