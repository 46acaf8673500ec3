import csv
import re

import psutil
import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from scrape_yp.db import lead_queries, targets
from scrape_yp.db.queue import Queue
from scrape_yp.db.records import Search
from scrape_yp.leads.company import Company
from scrape_yp.leads.filters import Filter
from scrape_yp.practice import faults
from tests.harness import ALL_FOUR, PLUMBERS, save_page, until


@pytest.fixture
def http():
    with requests.Session() as session:
        session.trust_env = False
        yield session


def test_the_api_and_the_metrics_on_either_database(program, db, start_dashboard, http):
    program.settings["db"] = db
    program.site.break_(faults.status(404), r"austin-tx/bar-grills\?page=5")
    program.run(*ALL_FOUR, rate=30_000, expect=1)
    _, url = start_dashboard()

    status = http.get(f"{url}/api/status").json()
    assert (status["companies"], status["rate"], status["fill"]["phone"]) == (448, 30_000, 1)
    chart = status["chart"]
    assert [round(sum(chart[k]) * chart["step"] / 60) for k in ("pages", "companies")] == [19, 448]
    families = text_string_to_metric_families(http.get(f"{url}/metrics").text)
    samples = {(s.name, *s.labels.values())[:3:2]: s.value for f in families for s in f.samples}
    assert (
        samples["scrape_yp_pages_total",],
        samples["scrape_yp_failures_total", "NOT_FOUND"],
    ) == (19, 1)

    (failed,) = http.get(f"{url}/api/searches?status=FAILED&q=AUSTIN+bar").json()["searches"]
    assert http.get(f"{url}/api/kept-page?id={failed['id']}").text == "Please try again later."
    assert http.post(f"{url}/api/retry", json={"id": failed["id"]}).json() == {"reset": 1}
    assert http.get(f"{url}/api/status").json()["dead_letters"] == []

    wanted = {"q": "peñasco plumb", "has_website": False}
    listed = http.get(f"{url}/api/leads", params=wanted).json()["leads"]
    export = http.post(f"{url}/api/export", json={**wanted, "format": "csv"}).json()
    rows = csv.DictReader(http.get(url + export["url"]).content.decode("utf-8-sig").splitlines())
    assert [row["ypid"] for row in rows] == [lead["ypid"] for lead in reversed(listed)] != []


def test_it_listens_on_loopback_only_and_checks_host_and_origin(program, start_dashboard, http):
    run, url = start_dashboard()
    listening = [c for c in psutil.Process(run.pid).net_connections() if c.status == "LISTEN"]
    assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]
    for headers, code in [
        ({}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ]:
        assert http.get(f"{url}/api/status", headers=headers).status_code == code, headers
    assert "Choose another --port" in program.run("dashboard", "--port", url[17:], expect=2).err
    run.process.terminate()
    assert run.wait().code == 143


def test_bad_requests_get_a_clear_error(program, dashboard, http):
    for path, body in [
        ("leads?before=x", None),
        ("leads?before=" + "9" * 30, None),
        ("leads?colour=red", None),
        ("searches?status=LOST", None),
        ("searches", b"\xff"),
        ("searches", b'{"categories": [], "places": ["Waco, TX"]}'),
        ("export", b"{}"),
        ("retry", b"[]"),
    ]:
        answer = http.request("POST" if body else "GET", f"{dashboard}/api/{path}", data=body)
        assert (answer.status_code, list(answer.json())) == (400, ["error"]), path
    assert http.post(f"{dashboard}/api/searches", data=b" " * 1_000_001).status_code == 413
    assert not program.data.exists()


def test_a_database_that_cannot_be_read_is_reported_until_it_can(program, dashboard, http):
    program.data.mkdir()
    program.database.write_bytes(b"junk" * 999)
    assert "is damaged" in http.get(f"{dashboard}/api/status").json()["error"]
    assert "scrape_yp_up 0.0" in http.get(f"{dashboard}/metrics").text
    program.database.unlink()
    program.run("add", *PLUMBERS)
    until(lambda: http.get(f"{dashboard}/api/status").ok)


@pytest.mark.parametrize(
    ("words", "ypids"),
    [
        (None, range(24, -1, -1)),
        ("100%", [3]),
        ("_", []),
        ("(512) 555-0117", [17]),
        ("SHOP 21", [21]),
    ],
)
def test_browsing_in_small_looks_finds_every_match_once(database, monkeypatch, words, ypids):
    monkeypatch.setattr(lead_queries, "_ROWS_A_LOOK", 7)
    targets.add(database, [Search("/a/b", "b", "a")], 9)
    queue = Queue(database, "me", "host")
    shops = [
        Company(str(n), "100% shop" if n == 3 else "Shop", f"+151255501{n:02}") for n in range(25)
    ]
    save_page(queue, queue.claim(), *shops)
    found, before = lead_queries.browse(database, Filter(words=words), None, 3)
    while before:
        more, before = lead_queries.browse(database, Filter(words=words), before, 3)
        found += more
    assert [int(lead.company.ypid) for lead in found] == list(ypids)


def test_the_demo_serves_the_dashboard(program, http):
    run = program.start("demo", "--dashboard", "--port", 0)
    url = until(lambda: re.search(r"http://\S+", run.text))[0]
    until(lambda: http.get(f"{url}/api/status").json()["companies"])
    run.process.terminate()
    assert run.wait().code == 143
