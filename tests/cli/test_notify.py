import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from scrape_yp.practice import faults
from tests.harness import FIRST_PAGE, PLUMBERS, closed_port, until


@pytest.fixture
def inbox(program):
    """The messages that reach a service on loopback, which the program is set to notify."""
    messages = []

    class Service(BaseHTTPRequestHandler):
        def do_POST(self):
            messages.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Service) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        program.settings["notify"] = f"json://127.0.0.1:{server.server_port}/key"
        yield messages
        server.shutdown()


def test_the_end_of_a_run_is_told_with_its_summary(program, inbox):
    program.run(*PLUMBERS, "-lAtlantis, TX", "-o", "leads.csv", "--quiet", expect=1)
    (message,) = inbox
    assert message["title"] == "scrape-yp: finished, with failures"
    assert "Atlantis, TX: Unknown place (invalid_location)" in message["message"]
    assert "Wrote 140 businesses" in message["message"]


def test_an_early_stop_is_told_with_its_reason(program, inbox):
    program.site.break_(faults.status(429, "99999"), "page=2")
    program.run(*PLUMBERS, expect=3)
    assert [message["title"] for message in inbox] == ["scrape-yp: stopped early"]
    assert "wants no request" in inbox[0]["message"]


def test_a_long_pause_is_told_once_while_it_lasts(program, inbox):
    program.site.break_(faults.status(503), "page=2|plumbers$", spared=(spared := {FIRST_PAGE}))
    run = program.start(*PLUMBERS, notify_after=3)
    until(program.asked)
    spared.clear()
    until(lambda: inbox)
    program.site.mend()
    assert run.wait().code == 0
    assert [message["title"] for message in inbox] == ["scrape-yp: paused", "scrape-yp: finished"]


def test_a_service_that_is_down_costs_a_warning_and_shows_no_key(program):
    result = program.run(*PLUMBERS, "--notify", f"json://127.0.0.1:{closed_port()}/hunter2")
    assert "could not be sent" in result.err
    assert "hunter2" not in result.text


def test_an_address_that_cannot_work_is_refused_at_the_start(program):
    result = program.run(*PLUMBERS, "--notify", "hunter2", expect=2)
    assert "Entry 1 of notify" in result.err
    assert "hunter2" not in result.text
    assert program.site.requests == []


@pytest.mark.parametrize("arguments", [["--targets", "gone.csv"], ["resume"]])
def test_a_run_that_cannot_start_is_told(program, inbox, arguments):
    program.run(*arguments, expect=2)
    assert [message["title"] for message in inbox] == ["scrape-yp: stopped early"]
