import json
from dataclasses import replace

import pytest
from msgspec.structs import asdict

from scrape_yp.errors import InputError
from scrape_yp.practice.cluster import PrivateCluster
from scrape_yp.practice.directory import Directory
from scrape_yp.practice.drill.audit import Evidence, audit
from scrape_yp.practice.drill.chaos import Record
from scrape_yp.practice.loopback_hosts import Hit
from scrape_yp.practice.site import Request

pytestmark = pytest.mark.two_workers

TRUTH = Directory(["plumbers"], ["Austin, TX"], 3).truth()
ROWS = json.loads(json.dumps([asdict(company) for company in TRUTH.values()]))


def requests_every(seconds, paths=range(50)):
    return [Request(n * seconds, f"/{path}", {}, False) for n, path in enumerate(paths)]


SEEN = Record(
    kills=1, workers_killed=1, empty_pages=1, pages_without_pager=1, processes_watched=1,
    runs_ended=1, reclaim_times=[1], restart_times=[1],
)  # fmt: skip
WITH_JOBS = replace(SEEN, jobs_off=[0], deliveries_killed=1)
CLEAN = Evidence(TRUTH, 1, ROWS, 1, 0, "ok", requests_every(1), 1, 1, SEEN)


@pytest.mark.parametrize(
    ("damage", "breaches"),
    [
        ({}, []),
        ({"exported": ROWS[1:]}, ["Rows lost"]),
        ({"exported": [*ROWS, ROWS[0]]}, ["Rows doubled"]),
        ({"exported": [{**ROWS[0], "phone": None}, *ROWS[1:]]}, ["Rows wrong"]),
        ({"pages_saved": 2}, ["Pages lost or saved twice"]),
        ({"targets_not_done": 1}, ["Searches or pages not done"]),
        ({"requests": requests_every(0.99)}, ["Requests over budget"]),
        ({"requests": requests_every(0.5, "ab")}, ["Requests over budget"]),
        ({"requests": requests_every(1, "aab")}, []),
        ({"requests": requests_every(1, "aabb")}, ["Pages fetched again"]),
        ({"website_hits": [Hit(0, 1, "/"), Hit(0, 2, "/")], "website_gap": 1}, []),
        ({"website_hits": [Hit(0, 1, "/")] * 2, "website_gap": 1}, ["Over a website's budget"]),
        ({"website_hits": []}, ["Over a website's budget"]),
        ({"integrity": "row 3 missing"}, ["Database integrity"]),
        ({"record": replace(SEEN, bad_exits=1)}, ["Runs that did not exit 0"]),
        ({"record": replace(SEEN, left_behind=1)}, ["Processes left behind"]),
        ({"record": replace(SEEN, reclaim_times=[30])}, ["Worker's death to next claim"]),
        ({"record": replace(SEEN, reclaim_times=[])}, ["Worker's death to next claim"]),
        ({"record": replace(SEEN, restart_times=[])}, ["Restart to first request"]),
        ({"record": replace(SEEN, empty_pages=0)}, ["Rows lost"]),
        ({"record": WITH_JOBS}, []),
        ({"record": replace(WITH_JOBS, never_delivered=1)}, ["Leads never delivered"]),
        ({"record": replace(WITH_JOBS, delivered_twice=1)}, ["Leads delivered twice"]),
        ({"requests": []}, ["Pages fetched again", "Requests over budget"]),
    ],
)
def test_the_audit_reports_each_kind_of_breach(damage, breaches):
    assert [check.name for check in audit(replace(CLEAN, **damage)) if not check.passed] == breaches


def test_with_nothing_observed_no_check_passes_but_that_of_the_file():
    nothing = Evidence({}, 0, [], 0, 0, "ok", [], 1, 1, Record())
    assert [check.name for check in audit(nothing) if check.passed] == ["Database integrity"]


@pytest.mark.parametrize("flags", [[], ["--emails", "--area"], ["--emails", "--overture"]])
def test_a_short_drill_passes_and_touches_none_of_the_users_data(program, flags):
    result = program.run("--kills", 6, *flags, script="scripts/drill.py", db=program.database)
    assert result.out.count(" ok\n") == 15 + bool(flags)
    assert program.site.requests == []
    assert not program.data.exists()


def test_three_supervisors_get_through_a_lost_machine_a_cut_and_a_server_crash(
    program, has_postgres
):
    result = program.run("drill", "--db", "private", "--kills", 3)
    assert result.out.count(" ok\n") == 12
    assert all(event in result.out for event in ("for good", "cut off", "crashed and restarted"))


def test_a_private_server_that_cannot_start_leaves_no_folder(has_postgres, monkeypatch):
    def refuse(cluster):
        folders.append(cluster._folder)
        raise InputError("pg_ctl failed")

    folders = []
    monkeypatch.setattr(PrivateCluster, "start", refuse)
    with pytest.raises(InputError), PrivateCluster():
        pass
    assert not folders[0].exists()


def test_a_drill_on_a_users_server_leaves_it_as_it_was(program, postgres_url):
    program.settings["db"] = postgres_url
    databases = program.sql("SELECT datname FROM pg_database ORDER BY 1")
    assert "not ours to crash" in program.run("drill", "--db", postgres_url, "--kills", 1).out
    assert program.sql("SELECT datname FROM pg_database ORDER BY 1") == databases
    assert program.sql("SELECT * FROM pg_tables WHERE schemaname = 'public'") == []


def test_the_drill_fails_a_crawler_that_drops_rows(program):
    program.env["TMPDIR"] = str(program.folder)
    program.inject(
        "import sys\n"
        "if 'scrape_yp.worker.launch' in sys.orig_argv:\n"
        "    from scrape_yp.db.businesses import companies\n"
        "    save = companies.save\n"
        "    companies.save = lambda database, id_, listings: save(database, id_, listings[1:])"
    )
    result = program.run("drill", "--kills", 1, expect=1)
    breached = [line[:30].strip() for line in result.out.splitlines() if line.endswith("BREACH")]
    assert {"Rows lost", "Rows amiss in a job's list", "Leads never delivered"} <= set(breached)
