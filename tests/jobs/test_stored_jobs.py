"""Naming, listing, resuming, exporting and deleting jobs."""

import json

import pytest

from scrape_yp import Project, ScrapeError
from tests.harness import PLUMBERS, QUICK, page
from tests.jobs.conftest import age, ids, jobs, rows_in

BARS = ("-c", "Bar & Grills", "-l", "Austin, TX")


def test_an_automatic_name_finds_the_same_job_and_never_replaces_one(program):
    program.run("add", *PLUMBERS)
    program.run("add", "-c", "Plumbers", "-l", "austin tx")
    program.run("add", *PLUMBERS, "--details")
    assert list(jobs(program)) == ["plumbers in Austin, TX", "plumbers in Austin, TX 2"]


def test_a_named_job_is_saved_whole_and_runs_by_itself(program):
    program.run("add", *BARS)
    program.run("add", *PLUMBERS, "--job", "Acme", "--has-website", "--columns", "name,website")
    assert program.asked() == []
    assert jobs(program)["Acme"] == {
        "name": "Acme", "state": "waiting", "last_read": None, "leads": 0, "with_email": 0,
        "new": 0, "changed": 0, "gone": 0, "undelivered": 0, "deliveries": [],
    }  # fmt: skip

    program.run("resume", "acme")
    assert program.asked() == [page(n) for n in range(1, 6)]
    program.run("export", "a.csv", "--job", "Acme")
    written = rows_in(program.folder / "a.csv")
    with_website = [row for row in program.exported() if row["website"]]
    assert written == [{"name": row["name"], "website": row["website"]} for row in with_website]
    acme = jobs(program)["Acme"]
    assert (acme["state"], acme["leads"], acme["new"]) == ("finished", len(written), len(written))


def test_further_filters_narrow_a_job_s_list_and_never_widen_it(program):
    program.run(*PLUMBERS, "--job", "a", "--min-years", "20")
    old = ids(program, "--min-years", "20")
    assert old == ids(program, "--job", "a") == ids(program, "--job", "a", "--min-years", "5")
    assert ids(program, "--job", "a", "--has-website") == old & ids(program, "--has-website") < old


def test_giving_the_name_again_replaces_the_job_and_says_what_changed(program):
    program.run("add", *PLUMBERS, "--job", "a")
    said = program.run(*BARS, "--job", "a", "--has-website").text
    assert "Changed: the searches, the filters" in said
    assert list(jobs(program)) == ["a"]
    assert {ypid[0] for ypid in ids(program, "--job", "a")} == {"2"}
    program.run()
    assert page(1) not in program.asked()


def test_an_earlier_job_is_resumed_with_its_own_file(program, page_three):
    run = program.start(*PLUMBERS, "--job", "first", "-o", "first.csv")
    page_three.wait()
    assert jobs(program)["first"]["state"] == "running"
    assert "is running" in program.run("jobs", "--delete", "first", expect=2).err
    run.kill_all()
    program.run(*BARS, "--job", "second", "-o", "second.csv")
    assert [job["state"] for job in jobs(program).values()] == ["stopped", "finished"]
    progress = json.loads(program.run("progress", "--job", "first", "--json").out)
    assert (progress["companies"], program.progress()["companies"]) == (60, 200)

    program.run("resume", "first")
    assert {row["ypid"][0] for row in rows_in(program.folder / "first.csv")} == {"1"}
    assert jobs(program)["first"]["leads"] == 140


@pytest.mark.parametrize(
    "command", ["resume", "rerun", "progress --job", "export a.csv --job", "jobs --delete"]
)
def test_a_mistyped_name_is_answered_with_the_nearest(program, command):
    program.run("add", *PLUMBERS, "--job", "Acme roofers")
    assert (
        'Did you mean "Acme roofers"?' in program.run(*command.split(), "acme rofers", expect=2).err
    )


def test_renaming_and_deleting_keep_the_businesses_and_the_other_job_s_work(program):
    program.run(*PLUMBERS, "--job", "a")
    program.run("add", *PLUMBERS, *BARS[:2], "--job", "b", "--details")
    program.run("add", *BARS, "--job", "c")
    assert "already" in program.run("jobs", "--rename", "a", "C", expect=2).err
    program.run("jobs", "--rename", "a", "Acme")
    program.run("jobs", "--delete", "b")
    program.run()
    assert {name: job["leads"] for name, job in jobs(program).items()} == {"Acme": 140, "c": 140}
    assert len(program.asked()) == 10
    program.run("jobs", "--delete", "Acme")
    assert len(ids(program)) == 280


def test_an_age_in_a_job_s_filter_stays_relative(program):
    program.run(*PLUMBERS, "--job", "a", "--new-since", "7d")
    assert jobs(program)["a"]["leads"] == 140
    age(program, 8)
    assert jobs(program)["a"]["leads"] == 0


def test_new_needs_a_job(program):
    program.run(*PLUMBERS)
    assert "--job" in program.run("export", "a.csv", "--new", expect=2).err


def test_project_has_jobs_too(tmp_path, site):
    project = Project(tmp_path, base_url=site.url, **QUICK)
    project.add(job="a", categories="plumbers", places="Austin, TX", has_website=True)
    assert project.resume("a").exit_code == 0
    assert project.rerun("a").summary.endswith("0 new, 0 changed, 0 gone.")
    (job,) = project.jobs(rename=("a", "b"))
    assert 0 < job["leads"] == len(list(project.leads(job="b"))) < 140
    assert list(project.leads(job="b", new=True)) == []
    with pytest.raises(ScrapeError, match="no job called"):
        project.progress(job="z")
