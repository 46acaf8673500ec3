"""A command that the program suggests does what its label says, if it is pasted as printed."""

import re
import shlex
import signal

from tests.harness import PLUMBERS, closed_port


def hint(label, result):
    return shlex.split(re.search(rf"{label} +python \S+ (.*)", result.out)[1])


def test_the_hint_for_an_areas_list_keeps_to_the_area(program):
    area = ("--near", "Austin, TX", "--miles", 2)
    crawled = program.run("-c", "plumbers", *area)
    inside = len(program.exported(*area))
    assert 0 < inside < len(program.exported())
    command = hint("To get this job's list:", crawled)
    assert hint("To get this job's list:", program.run("progress")) == command
    assert f"Wrote {inside} businesses to leads.xlsx" in program.run(*command).out


def test_the_hint_to_export_replaces_no_list(program):
    program.run(*PLUMBERS, "--has-website", "-o", "leads.xlsx")
    command = hint("To get this job's list:", program.run("progress"))
    assert command[:2] == ["export", "leads2.xlsx"]


def test_a_hint_keeps_to_the_site_that_was_named(program):
    site = ("--base-url", f"http://127.0.0.1:{closed_port()}")
    assert " ".join(site) in program.run("progress", *site).out
    program.run("add", *PLUMBERS)
    assert hint("To carry on:", program.run("progress", *site)) == ["crawl", *site]


def test_the_hint_after_add_has_the_settings_that_add_was_given(program):
    networks = ["--allowed-networks", "127.0.0.1/32", "--allowed-networks", "127.0.0.2/32"]
    given = ["--preset", "conservative", *networks]
    command = hint("To start:", program.run("add", *PLUMBERS, *given))
    assert command == ["crawl", *given]
    assert "1 of 1 search" in program.run(*command).out


def test_the_hint_after_add_names_a_secret_setting_and_does_not_show_it(program):
    place = f"127.0.0.1:{closed_port()}"
    secrets = ("--proxies", f"http://me:hunter2@{place}", "--notify", f"http://{place}/hunter2")
    added = program.run("add", *PLUMBERS, *secrets)
    assert hint("To start:", added) == ["crawl"]
    assert "Give it --proxies too" in added.out
    assert "Give it --notify too" in added.out
    assert "hunter2" not in added.out + added.err


def test_a_crawl_that_takes_an_unfinished_ones_place_names_its_file(program, page_three):
    run = program.start(*PLUMBERS, "-o", "a.csv", "-o", "b.csv")
    page_three.wait()
    run.signal_group(signal.SIGKILL)
    run.wait()
    assert (
        "before it had finished a.csv. To finish that list, run:" in program.run("-o", "b.csv").err
    )
    assert "Warning" not in program.run().err
