"""Without the key, nothing is given and nothing is changed."""

import os
import re
import stat
import sys

import pytest
import requests
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from scrape_yp.app.workspace import Workspace, ignore
from scrape_yp.dashboard.app import create_app
from scrape_yp.settings.layers import Choices
from tests.dashboard.conftest import link_in
from tests.harness import PLUMBERS, until


def routes(tmp_path):
    workspace = Workspace(Choices(given={"data_dir": str(tmp_path)}), str, ignore, ignore)
    every = create_app(workspace, tmp_path, "key").routes
    return [(m, route.path) for route in every for m in getattr(route, "methods", None) or ()]


def test_every_route_but_the_metrics_needs_it(program, dashboard, http, tmp_path):
    program.run(*PLUMBERS)
    file = http.post(f"{dashboard}/api/export", json={"format": "csv"}).json()["url"]
    assert http.get(dashboard + file).ok
    key = http.headers["Authorization"].split()[1]
    asked = [
        *routes(tmp_path),
        ("GET", file),
        ("GET", "/app.js/../downloads"),
        ("GET", "//api/jobs"),
    ]
    assert len(asked) > 40
    before = program.sql("SELECT * FROM jobs"), program.sql("SELECT * FROM runs")
    with requests.Session() as stranger:
        stranger.trust_env = False
        for given in (None, "Bearer", f"Bearer {key[:-1]}", f"Basic {key}", "Bearer é"):
            stranger.headers["Authorization"] = given
            for method, path in asked:
                answer = stranger.request(
                    method, dashboard + path, json={"job": 1}, cookies={"key": key}
                )
                assert answer.status_code == (200 if path == "/metrics" else 401), path
        assert stranger.get(f"{dashboard}/").ok
    assert (program.sql("SELECT * FROM jobs"), program.sql("SELECT * FROM runs")) == before

    live = f"ws{dashboard[4:]}/live"
    for protocols in (None, ["bearer", "wrong"]):
        with pytest.raises(InvalidStatus), connect(live, proxy=None, subprotocols=protocols):
            pass
    with connect(live, proxy=None, additional_headers={"Authorization": f"Bearer {key}"}) as socket:
        assert '"companies":140' in socket.recv(30)


def test_it_is_private_and_lasts(program, start_dashboard):
    first, second = (link_in(start_dashboard()[0]).partition("=")[2] for _ in range(2))
    file = program.data / "dashboard.key"
    assert first == second == file.read_text().strip()
    assert os.name == "nt" or stat.S_IMODE(file.stat().st_mode) == 0o600
    file.write_text("\n")
    assert "Delete it" in program.run("dashboard", "--port", 0, expect=2).err


def test_the_page_says_where_to_find_it_and_then_remembers_it(program, start_dashboard, tab):
    program.run(*PLUMBERS, "--job", "Acme")
    run, url = start_dashboard()
    tab.goto(url)
    expect(tab.locator("main")).to_contain_text("This page needs its key", use_inner_text=True)
    assert "Acme" not in tab.content()
    tab.goto(link_in(run))
    expect(tab.locator("#job-list")).to_contain_text("Acme", use_inner_text=True)
    expect(tab).to_have_url(re.compile("#jobs$"))
    tab.goto("about:blank")
    tab.goto(url)
    expect(tab.locator("#job-list")).to_contain_text("Acme", use_inner_text=True)
    assert tab.context.cookies() == []


def test_open_lets_the_browser_in_and_keeps_the_key_off_its_command_line(program, tab):
    program.run(*PLUMBERS, "--job", "Acme")
    program.env["BROWSER"] = f"{sys.executable} -c \"import sys; print('opens', sys.argv[1])\" %s"
    run = program.start("dashboard", "--open", "--port", 0)
    until(lambda: re.search(r"^opens \S+\n", run.text, re.MULTILINE))
    address = re.search(r"^opens (\S+)", run.text, re.MULTILINE)[1]
    assert (program.data / "dashboard.key").read_text().strip() not in address
    assert stat.S_IMODE((program.data / "open-dashboard.html").stat().st_mode) == 0o600
    tab.goto(address)
    expect(tab.locator("#job-list")).to_contain_text("Acme", use_inner_text=True)
