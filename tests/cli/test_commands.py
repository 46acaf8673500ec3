import csv
import json
import os
import pty
import re
import subprocess
from contextlib import suppress

import click
import pytest
from click.testing import CliRunner

from scrape_yp.cli.program import COMMANDS
from scrape_yp.cli.program import program as group
from scrape_yp.db.engine.schema import open_file
from scrape_yp.db.queue import hosts
from scrape_yp.option_names import flag_of
from scrape_yp.practice import faults, pages
from scrape_yp.settings.layers import FIELDS
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, ROOT, closed_port, page, until
from tests.misbehaviours import rewrite, serve


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_loads_by_itself(program, name):
    assert f"run.py {name} [OPTIONS]" in program.run(name, "--help", cold=True).out


def command_named(name):
    return group.get_command(click.Context(group), name)


def help_of(command):
    return CliRunner().invoke(command, ["--help"], catch_exceptions=False).output


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_a_whole_summary_an_example_and_a_sentence_for_each_option(name):
    command = command_named(name)
    summary = " ".join(command.help.partition("\n\n")[0].split())
    assert f" {name} {summary} " in " ".join(help_of(group).split())
    assert re.search(r"Examples?:\s+scrape-yp ", help_of(command))
    for option in (each for each in command.params if isinstance(each, click.Option)):
        assert re.match(r"(?!Only |Those )\w.* .*\.", option.help), option.name


def test_rare_settings_are_only_in_the_full_help_which_the_usual_one_names(program):
    usual, full = help_of(command_named("crawl")), program.run("crawl", "--help-all").out
    assert ("--rate" in usual, "--lease-timeout" in usual) == (True, False)
    assert usual.endswith("use --help-all.\n")
    assert [name for name in FIELDS if flag_of(name) not in full] == []
    assert program.run("--help-all").out == full


def test_the_summary_starts_with_the_leads_and_the_file(program):
    lines = program.run(*PLUMBERS, "-o", "a.csv").out.strip().splitlines()
    assert lines[:2] == [
        "Finished: 140 leads, none with an e-mail address.",
        "Wrote 140 businesses to a.csv.",
    ]
    assert not any("requests" in line for line in lines)  # since none failed


def test_adds_hint_starts_the_crawl_that_it_estimated(program):
    flags = ("--rate", "6000", "--base-url", f"http://127.0.0.1:{closed_port()}")
    told = program.run("add", *PLUMBERS, *flags, "--data-dir", "mine").out
    assert told.endswith(f"run.py crawl {' '.join(flags)} --data-dir mine\n")


def test_with_nothing_queued_it_says_how_to_start_and_makes_no_files(program):
    result = program.run("--workers", 4, expect=2)
    assert '-c plumbers -l "Austin, TX"' in result.err
    assert "run.py demo" in result.err
    assert program.progress()["targets"]["DONE"] == 0
    assert not program.data.exists()


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["-c", "plumbers"], "Give both a category and a place"),
        (["-c", "plumbers", "-l", "Springfield"], "Which state"),
        (["-c", "!!!", "-l", "Austin, TX"], "no Latin letters"),
        (["-c", "x" * 300, "-l", "Austin, TX"], "over 200 characters"),
        ([*PLUMBERS, "--max-pages", "0"], "--max-pages"),
        ([*PLUMBERS, "--rate", "fast"], "--rate cannot be 'fast'"),
        ([*PLUMBERS, "--impersonate", "mosaic"], "impersonate cannot be"),
        ([*PLUMBERS, "-o", "nowhere/leads.csv"], "does not exist"),
        (["--proxy=http://me:secret@a.example"], "--proxies"),
        (["crawl", "http://me:secret@a.example"], "http://***@a.example"),
        ([*PLUMBERS, "--min-population", "20000"], "needs a state"),
        (["-c", "plumbers", "--state", "TX", "--min-population", "5000"], "below 15,000"),
        ([*PLUMBERS, "--has-email"], "Give -o FILE"),
        (["add", *PLUMBERS, "--details", "--has-email"], "to crawl or export"),
        (["export", "a.csv", "--new-since", "1/2/26"], "2026-12-01"),
        (["export", "-", "--format", "xlsx"], "needs a file name"),
        (["add", "--targets", "missing.csv"], "Cannot read missing.csv"),
        (["progres"], "No such command"),
        (["export", "a.csv"], "no searches"),
        (["remove"], "--all"),
        (["parse", "missing.html"], "No such file"),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_changes_nothing(program, arguments, says):
    result = program.run(*arguments, expect=2)
    assert says in result.err
    assert "secret" not in result.text
    assert not program.data.exists()


def test_add_is_harmless_twice_and_knows_a_search_however_it_is_spelled(program):
    spellings = ["-laustin tx", "-lAustin, Texas", "-l AUSTIN,TX "]
    assert "Added 1 search." in program.run("add", "-cPlumbers", "-cplumbers", *spellings).out
    assert "Added 3 searches; 1 already there." in program.run("add", *ALL_FOUR).out
    assert program.site.requests == []
    program.run()
    program.assert_has_truth()


def test_add_estimates_at_the_rate_that_its_own_site_was_last_crawled_at(program):
    program.run(*PLUMBERS, "--max-pages", 1, rate=6000)
    with open_file(program.database, None) as database, database.write():
        hosts.note_rate(database, "another.test", 9000)
    del program.settings["rate"]
    told = program.run("add", "-c", "a", "-l", "Waco, TX").out
    assert "At 6000 requests a minute" in told
    assert told.endswith("crawl --rate 6000\n")


def test_a_dry_run_prints_one_url_a_line_and_adds_nothing(program):
    result = program.run("add", "--dry-run", "-cChildren's Cafés", "-lSt. Louis, MO", rate=10)
    assert result.out == f"{program.site.url}/saint-louis-mo/childrens-cafes\n"
    assert "may take 30 s" in result.err
    assert not program.data.exists()


def test_crawl_exports_only_what_its_named_searches_found(program):
    program.run("-cBar & Grills", "-lAustin, TX")
    rows = list(csv.DictReader(program.run(*PLUMBERS, "-o", "-").out.splitlines()))
    assert [row["found_by"] for row in rows] == ["plumbers in Austin, TX"] * 140
    assert "Wrote 280 businesses" in program.run("-o", "all.csv").out


def test_settings_may_come_before_the_command_and_are_repeated_in_the_advice(program):
    assert (
        "crawl --data-dir 'my data'" in program.run("--data-dir", "my data", "add", *PLUMBERS).out
    )
    assert (program.folder / "my data/scrape-yp.db").exists()


@pytest.mark.two_workers
def test_reset_failed_can_preview_and_choose_and_is_safe_during_a_crawl(program, page_three):
    program.site.break_(faults.status(404), r"bar-grills\?page=2", times=2)
    program.run("add", "-cplumbers", "-lAtlantis, TX")
    program.run("add", "-cBar & Grills", "-lAustin, TX")
    run = program.start(*PLUMBERS)
    until(lambda: program.targets("status").count(("FAILED",)) == 2)
    assert "Would reset 2 searches or pages" in program.run("reset-failed", "--dry-run").out
    assert "from page 2" in program.run("reset-failed", "--outcome", "not_found").out
    page_three.release()
    assert run.wait().code == 0
    assert program.sql("SELECT outcome FROM dead_letters") == [("invalid_location",)]
    program.assert_has_truth(FIRST_PAGE, "/austin-tx/bar-grills")


def test_parse_prints_what_the_parser_sees(program):
    (program.folder / "a.html").write_bytes(pages.respond(program.site.directory, page(5)).body)
    seen = json.loads(program.run("parse", "a.html").out)
    assert {**seen, "companies": len(seen["companies"])} == {
        "kind": "results", "total": 140, "has_next": False, "companies": 20,
    }  # fmt: skip
    assert seen["companies"][0]["phone"].startswith("+1")
    assert "--max-page-bytes" in program.run("parse", "a.html", max_page_bytes=99, expect=2).err


@pytest.mark.two_workers
def test_on_a_terminal_a_live_panel_shows_each_worker_and_scraped_text_stays_text(
    program, page_three
):
    program.site.break_(
        rewrite((b'"city":"Austin","state":"TX"', b'"city":"[red]\\u001b[2J","state":"MN"'))
    )
    terminal, its_end = pty.openpty()
    program.env |= {"TERM": "xterm", "COLUMNS": "120"}
    run = program.start(*PLUMBERS, rate=180, popen={"stdout": its_end, "stderr": its_end})
    os.close(its_end)
    screen = b""
    with suppress(OSError):
        while chunk := os.read(terminal, 4096):
            screen += chunk
            if b"pages a minute" in screen:
                page_three.release()
    os.close(terminal)
    assert run.wait().code == 0
    for text in ("w1-", "w2-", "for the request budget", "pages a minute", "left", "[red][2J, MN"):
        assert text.encode() in screen


def test_off_a_terminal_the_output_is_plain_lines(program):
    assert "\x1b" not in program.run(*PLUMBERS).text


def test_a_reader_that_leaves_early_causes_no_traceback(program):
    program.run(*ALL_FOUR)
    run = program.start("export", "-", popen={"stdout": subprocess.PIPE})
    assert run.process.stdout.read(4) == b"name"
    run.process.stdout.close()
    assert run.wait().err == ""


def test_check_makes_two_requests_and_says_which_fields_fill(program, transport):
    result = program.run("check", transport=transport)
    assert [request.path for request in program.site.requests] == ["/robots.txt", FIRST_PAGE]
    assert "robots.txt: allows the crawl" in result.out
    assert "phone                30 of 30" in result.out
    assert not program.database.exists()


@pytest.mark.parametrize(
    ("fault", "path", "code", "says"),
    [
        (serve(b"User-agent: *\nDisallow: /"), "robots", 1, "disallows this search"),
        (serve(b"User-agent: *\nDisallow: /*?page"), "robots", 1, "only first pages"),
        (faults.challenge(403), "plumbers", 3, "BLOCKED"),
        (rewrite((b'class="categories', b'class="x')), "plumbers", 1, "categories should fill"),
    ],
)
def test_check_names_what_would_spoil_a_crawl(program, fault, path, code, says):
    program.site.break_(fault, path)
    assert says in program.run("check", expect=code).text


def test_check_says_when_there_is_no_network(program):
    result = program.run("check", base_url=f"http://127.0.0.1:{closed_port()}", expect=3)
    assert "internet connection" in result.err


def test_targets_come_from_files_addresses_and_states_and_each_only_once(program):
    result = program.run(
        "add", "--dry-run", "-cplumbers", "--targets", ROOT / "data/towns.example.csv",
        "--state", "texas", "--min-population", 2_000_000, "-l2138",
        "--url", "https://www.yellowpages.com/austin-tx/plumbers",
    )  # fmt: skip
    assert [url.split("/")[3] for url in result.out.splitlines()] == [
        "austin-tx", "round-rock-tx", "san-marcos-tx", "saint-louis-mo", "canon-city-co",
        "cambridge-ma", "houston-tx",
    ]  # fmt: skip
    assert "ZIP 02138 is searched as Cambridge, MA" in result.err


def test_one_bad_row_adds_nothing(program):
    (program.folder / "t.csv").write_text("category,place\nplumbers,Waco TX\nplumbers,Springfield")
    assert "t.csv, line 3: Which state" in program.run("add", "--targets", "t.csv", expect=2).err
    assert not program.data.exists()


@pytest.mark.two_workers
def test_export_works_during_a_crawl_and_filters_by_search(program, page_three):
    program.start(*ALL_FOUR)
    until(lambda: program.targets("status").count(("DONE",)) == 3)
    page_three.wait()
    assert len(program.exported("-cplumbers", "-laustin tx")) == 60
    assert len(program.exported("-cbar grills", "--state", "TX")) == 224
    assert "No search so far" in program.run("export", "-", "-croofers", expect=2).err


def test_an_export_never_replaces_its_own_input_or_the_database(program):
    program.run(*PLUMBERS)
    (program.folder / "t.csv").write_text("Austin, TX")
    assert (
        "would replace" in program.run("-ca", "--targets", "t.csv", "-o", "./t.csv", expect=2).err
    )
    assert "is a database" in program.run("export", program.database, "--format=csv", expect=2).err
    program.assert_has_truth(FIRST_PAGE)


def test_a_misspelt_filter_is_named_even_when_another_matches(program):
    program.run(*PLUMBERS)
    assert 'matches "plumer".' in program.run("export", "-", "-cplumbers", "-cplumer", expect=2).err


def test_a_place_that_cannot_work_is_dropped_by_the_command_that_the_summary_gives(program):
    advice = program.run(*PLUMBERS, "-lAtlantis, TX", expect=1).out
    assert "reset-failed" not in advice
    program.run(*advice.partition("cannot work:")[2].splitlines()[0].split()[2:])
    program.run()


def test_a_page_limit_for_the_queue_leaves_complete_searches_alone(program):
    program.run(*PLUMBERS)
    program.run("--max-pages", 1)
    program.run("--refresh")
    assert program.targets("outcome") == [("complete",)]


def test_a_file_that_is_one_endless_line_is_refused(program):
    (program.folder / "t.csv").write_text("Austin,TX" + "," * 99_000_000)
    assert "has a line of over" in program.run("add", "-ca", "--targets", "t.csv", expect=2).err
