import csv
import sqlite3
from contextlib import closing

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from scrape_yp.db.lists import lead_queries
from scrape_yp.db.queue import targets
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Search
from scrape_yp.leads.company import Company
from scrape_yp.leads.filters import Filter
from scrape_yp.practice import faults
from scrape_yp.report.dashboard_status import _levelled
from scrape_yp.targets.filter_flags import filter_of
from tests.dashboard.conftest import admit
from tests.harness import ALL_FOUR, PLUMBERS, closed_port, page, save_page, stored_leads, until
from tests.misbehaviours import serve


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
    ) == (19, 2)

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
    for route in ("crawl", "stop", "upload", "plan", "remove", "retry-all", "export"):
        refused = http.post(f"{url}/api/{route}", json={}, headers={"Origin": "http://a.example"})
        assert refused.status_code == 403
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
        ("crawl", b"{}"),
        ("crawl", b'{"rate": 1000}'),
        ("plan", b'{"upload": "/etc/passwd"}'),
        ("list?exclude=../../data", None),
        ("list?order=ypid", None),
        ("page?list=gone", None),
        ("job?job=7", None),
        ("job/resume", b'{"job": 7}'),
        ("job/delivery", b'{"job": 7, "number": 1}'),
        ("enrich", b'{"upload": "/etc/passwd"}'),
        ("opt-outs", b'{"text": "/etc/passwd"}'),
    ]:
        answer = http.request("POST" if body else "GET", f"{dashboard}/api/{path}", data=body)
        assert (answer.status_code, list(answer.json())) == (400, ["error"]), path
    assert http.post(f"{dashboard}/api/searches", data=b" " * 1_000_001).status_code == 413
    assert http.post(f"{dashboard}/api/upload", data=b" " * 1_000_001).ok
    assert http.post(f"{dashboard}/api/upload", data=b" " * 20_000_001).status_code == 413
    assert not program.database.exists()


def test_the_user_s_own_words_are_not_reworded(dashboard, http):
    def error_of(**job):
        return http.post(f"{dashboard}/api/plan", json=job).json()["error"]

    sent = http.post(f"{dashboard}/api/upload?name=my targets.csv", data=b"category,city\n")
    assert error_of(upload=sent.json()["id"]).startswith("my targets.csv lists no searches.")
    assert '"no target"' in error_of(categories=["plumbers"], places=["no target"])


def test_a_database_that_cannot_be_read_is_reported_until_it_can(program, dashboard, http):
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
    found, before = lead_queries.browse(database, Filter(search=words), None, 3)
    while before:
        more, before = lead_queries.browse(database, Filter(search=words), before, 3)
        found += more
    assert [int(lead.company.ypid) for lead in found] == list(ypids)


@pytest.mark.parametrize(
    ("words", "ypids"),
    [
        ("Austin, TX", "1"), ("Domino\u2019s", "1"), ("dominos", "1"), ("Jose", "2"), ("JOSÉ", "2"),
        ("St. Louis", "2"), ("saint louis mo", "2"), ("+1-806-555-0155", "1"), ("555-0155", "1"),
        ("lubbock area", "3"), ("O'Brien and Sons", "3"), ("roofers", "123"), ("[a-z]*", ""),
    ],
)  # fmt: skip
def test_words_are_found_however_they_are_spelt(database, words, ypids):
    targets.add(database, [Search("/a/b", "Roofers", "a")], 9)
    queue = Queue(database, "me", "host")
    save_page(
        queue,
        queue.claim(),
        Company("1", "Domino's", "+18065550155", city="Austin", state="TX"),
        Company("2", "José", city="Saint Louis", state="MO"),
        Company("3", "O\u2019Brien & Sons", service_area="Lubbock Area"),
    )
    found = stored_leads(database, None, Filter(search=words))
    assert "".join(lead.company.ypid for lead in found) == ypids


@pytest.mark.parametrize(
    ("words", "ypids"),
    [
        ("waco texas", "124"), ("roofers in Waco, TX", "14"), ("roofing", "134"),
        ("McGregor, TX", "3"), ("West, TX", "5"), ("lawyers waco tx", "2"), ("Denver Co", "5"),
    ],
)  # fmt: skip
def test_places_and_trades_are_understood_as_in_a_new_job(database, words, ypids):
    targets.add(database, [Search("/a/b", "b", "McGregor, TX")], 9)
    queue, roofers = Queue(database, "me", "host"), ("Roofers",)
    save_page(
        queue,
        queue.claim(),
        Company("1", "Ace", street="1 West Waco Dr", city="Waco", state="TX", categories=roofers),
        Company("2", "Bell", city="Waco", state="TX", categories=("Attorneys",)),
        Company("3", "Waco Pros", city="Mc Gregor", state="TX", categories=roofers),
        Company("4", "Dale", service_area="Waco Area", categories=("Roofing Contractors",)),
        Company("5", "Denver Co", city="West", state="TX"),
    )
    found = stored_leads(database, None, filter_of({"search": words}))
    assert "".join(lead.company.ypid for lead in found) == ypids


def test_an_empty_body_works_all_that_is_queued_and_stop_is_as_ctrl_c(
    program, db, start_dashboard, http, page_three
):
    program.settings |= {"db": db, "request_timeout": 99}
    program.run("add", *PLUMBERS)
    _, url = start_dashboard()
    assert http.post(f"{url}/api/stop", json={}).json() == {"stopping": False}
    assert http.post(f"{url}/api/crawl", json={}).ok
    assert "running already" in http.post(f"{url}/api/crawl", json={}).json()["told"][0]
    until(lambda: page(3) in program.asked())
    assert http.post(f"{url}/api/stop", json={}).json() == {"stopping": True}
    until(lambda: program.progress()["health"]["title"] == "Stopping")
    page_three.release()
    until(lambda: program.sql("SELECT exit_code FROM runs") == [(130,)])

    program.run("-c", "plumbers", "-l", "Round Rock, TX", "--limit", 1)
    program.run("add", *ALL_FOUR)
    assert http.post(f"{url}/api/crawl", json={}).ok
    until(lambda: program.progress()["health"]["title"] == "Finished")
    program.assert_has_truth()


def test_a_job_runs_beside_another_and_is_judged_by_itself(program, dashboard, http, page_three):
    def status():
        return http.get(f"{dashboard}/api/status").json()

    program.run("-c", "plumbers", "-l", "Oz, TX", expect=1)
    program.run("add", "-c", "Bar & Grills", "-l", "Austin, TX")
    first = program.start(*PLUMBERS, "--only", request_timeout=99)
    page_three.wait()
    job = {"categories": ["plumbers"], "places": ["Round Rock, TX"]}
    assert "Another job" in http.post(f"{dashboard}/api/plan", json=job).json()["told"][-1]
    for _ in range(2):
        assert http.post(f"{dashboard}/api/crawl", json={"job": job}).ok
    until(lambda: program.sql("SELECT exit_code FROM runs ORDER BY id") == [(1,), (None,), (0,)])
    page_three.release()
    first.wait()
    until(lambda: status()["health"]["title"] == "Finished")
    assert (status()["job"]["share_done"], status()["health"]["needs"]) == (1, [])
    latest = http.get(f"{dashboard}/api/jobs").json()["jobs"][0]
    assert http.get(f"{dashboard}/api/list?job={latest['id']}").json()["count"] == 140

    assert http.post(f"{dashboard}/api/retry-all").json() == {"reset": 1}
    http.post(f"{dashboard}/api/crawl", json={"resume": True})
    until(lambda: "incomplete" in status()["health"]["title"])
    assert not any("grills" in path for path in program.asked())


def test_a_list_is_put_in_order_before_it_is_cut(program, dashboard, http):
    program.run(*PLUMBERS)
    counted = http.get(f"{dashboard}/api/list?order=years&limit=3").json()
    leads = http.get(f"{dashboard}/api/page?list={counted['list']}").json()["leads"]
    years = sorted((row["years_in_business"] or 0 for row in program.exported()), reverse=True)
    assert [lead["years_in_business"] for lead in leads] == years[:3]
    assert counted["left_out"] == ["137 are beyond the limit"]


def test_it_never_starts_without_the_last_crawls_proxy(program, dashboard, http):
    proxy = f"http://me:secret@127.0.0.1:{closed_port()}"
    program.run(*PLUMBERS, proxies=proxy, expect=3)
    refused = http.post(f"{dashboard}/api/crawl", json={})
    assert (refused.status_code, program.site.requests) == (400, [])
    assert "proxies" in refused.text


def test_progress_and_time_left_are_the_present_jobs(program, dashboard, http):
    def status():
        return until(lambda: (s := http.get(f"{dashboard}/api/status").json())["time_left"] and s)

    program.run(*PLUMBERS)
    program.run("add", "--refresh")
    assert (status()["job"]["share_done"], status()["job"]["pages_left"]) == (0, 5)
    program.run("add", "-c", "Bar & Grills", "-l", "Austin, TX", "-l", "Round Rock, TX")
    program.site.break_(serve(b"User-agent: *\nCrawl-delay: 60\n"), "robots")
    with closing(sqlite3.connect(program.database)) as stored, stored:
        stored.execute("UPDATE hosts SET robots_at = 0")
    program.start(*PLUMBERS, "--only", give_up_after=9999)
    until(lambda: status()["time_left"] == "5 min")
    assert status()["job"]["share_done"] == 0


def test_the_chart_shows_no_breach_that_did_not_happen():
    assert _levelled([4, 6, 5, 3, 7], 5) == [5, 5, 5, 5, 5]


def test_retry_in_the_demo_finishes_it(program, http):
    run = program.start("demo", "--dashboard", "--port", 0)
    url = admit(http, run)
    until(lambda: http.get(f"{url}/api/status").json()["dead_letters"])
    run.process.terminate()
    assert run.wait().code == 143

    later = program.start("dashboard", "--port", 0, "--data-dir", "data/demo")
    url = admit(http, later)
    assert http.post(f"{url}/api/retry-all").json() == {"reset": 1}
    assert http.post(f"{url}/api/crawl").ok
    until(lambda: http.get(f"{url}/api/status").json()["health"]["title"] == "Finished", 90)
