"""Trouble with the terminal never costs work, a file or the true exit code."""

import fcntl
import os
import pty
import re
import signal
import sqlite3
import subprocess
import termios
from contextlib import closing, suppress
from pathlib import Path

import pytest

from scrape_yp.db.engine.schema import open_file
from scrape_yp.db.queue import targets
from scrape_yp.db.queue.claims import Queue
from scrape_yp.db.records import Search
from scrape_yp.leads.company import Company
from scrape_yp.practice import faults
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, save_page, until

CRAWL = (*PLUMBERS, "-o", "leads.jsonl")
HELD_BACK = """
import os, sys, time
def hold(event, arguments):
    if event == "open" and str(arguments[0]).endswith(".part/a.csv"):
        any(os.path.exists("go") or time.sleep(0.02) for _ in range(3000))
sys.addaudithook(hold)
"""


def rows_in_file(program):
    return len((program.folder / "leads.jsonl").read_text().splitlines())


def on_a_terminal(program, *, controlling):
    def adopt():
        fcntl.ioctl(1, termios.TIOCSCTTY, 0)

    terminal, its_end = pty.openpty()
    program.env["TERM"] = "xterm"
    streams = {"stdout": its_end, "stderr": its_end, "preexec_fn": adopt if controlling else None}
    run = program.start(*CRAWL, popen=streams)
    os.close(its_end)
    return run, terminal


def test_a_disowned_crawl_outlives_its_terminal(program, page_three):
    run, terminal = on_a_terminal(program, controlling=False)
    page_three.wait()
    os.close(terminal)
    page_three.release()
    assert (run.wait().code, rows_in_file(program)) == (0, 140)


def test_closing_the_terminal_stops_the_crawl_and_still_writes_the_file(program, page_three):
    program.settings["rate"] = 120
    run, terminal = on_a_terminal(program, controlling=True)
    page_three.wait()
    os.close(terminal)
    page_three.release()
    assert run.wait().code == 128 + signal.SIGHUP
    assert rows_in_file(program) == len(program.exported()) >= 60


@pytest.mark.parametrize("code", [0, 1])
@pytest.mark.parametrize("trouble", ["reader left", "full", "closed"])
def test_output_that_cannot_be_written_changes_nothing(program, trouble, code):
    reader, writer = os.pipe()
    os.close(reader)
    with Path("/dev/full").open("wb") as full:
        streams = {
            "reader left": {"stdout": writer, "stderr": writer},
            "full": {"stdout": full, "stderr": full},
            "closed": {"preexec_fn": lambda: os.closerange(0, 3)},
        }
        more = ["-l", "Atlantis, TX"] if code else []
        program.run(*CRAWL, *more, popen=streams[trouble], expect=code)
    os.close(writer)
    assert rows_in_file(program) == 140


def test_a_reader_that_has_stopped_reading_holds_up_no_work(program):
    reader, writer = os.pipe()
    os.write(writer, b"x" * fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ))
    run = program.start(*CRAWL, popen={"stdout": writer, "stderr": writer})
    until((program.folder / "leads.jsonl").exists)
    os.close(reader)
    os.close(writer)
    assert (run.wait().code, rows_in_file(program)) == (0, 140)


def test_an_export_that_waits_for_its_reader_does_not_hold_the_log(program):
    program.run(*ALL_FOUR)
    export = program.start("export", "-", "--format=jsonl", popen={"stdout": subprocess.PIPE})
    first = export.process.stdout.readline()
    program.run("--refresh")
    with closing(sqlite3.connect(program.database, timeout=0)) as connection:
        assert connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)
    assert len((first + export.process.stdout.read()).splitlines()) == 448
    assert export.wait().code == 0


@pytest.fixture
def long_export(program):
    """On a terminal, with its bar drawn. It is held back until the file `go` is made."""
    with open_file(program.database, None) as database:
        targets.add(database, [Search(FIRST_PAGE, "plumbers", "Austin, TX")], 100)
        queue = Queue(database, "w", "127.0.0.1")
        save_page(queue, queue.claim(), *(Company(str(n), "A") for n in range(5000)))
    program.inject(HELD_BACK)
    terminal, its_end = pty.openpty()
    program.env["TERM"] = "xterm"
    run = program.start("export", "a.csv", popen={"stdout": its_end, "stderr": its_end})
    os.close(its_end)
    drawn = b""
    while b"Writing 5,000 businesses" not in drawn:
        drawn += os.read(terminal, 4096)
    return run, terminal


def the_rest_on(terminal):
    drawn = b""
    with suppress(OSError), os.fdopen(terminal, "rb", 0) as screen:  # which is how one ends
        while chunk := screen.read(4096):
            drawn += chunk
    return drawn.decode()


def test_a_long_export_shows_a_bar_on_a_terminal_and_nowhere_else(program, long_export):
    (program.folder / "go").touch()
    assert re.search("100%.*Wrote 5,000", the_rest_on(long_export[1]), re.DOTALL)
    assert program.run("export", "a.csv").err == ""


def test_a_long_export_outlives_its_terminal(program, long_export):
    run, terminal = long_export
    os.close(terminal)
    (program.folder / "go").touch()
    assert run.wait().code == 0
    assert len((program.folder / "a.csv").read_bytes().splitlines()) == 5001


def test_ctrl_c_during_the_bar_says_that_no_file_was_written(program, long_export):
    run, terminal = long_export
    run.process.send_signal(signal.SIGINT)
    assert "Stopped before the export was whole" in the_rest_on(terminal)
    assert (run.wait().code, list(program.folder.glob("*a.csv*"))) == (130, [])


def test_ctrl_c_while_the_program_loads_shows_no_traceback(program):
    program.inject(
        "import os, signal, sys\n"
        "sys.addaudithook(lambda event, args: event == 'import' and args[0] == 'click'"
        " and os.kill(os.getpid(), signal.SIGINT))"
    )
    assert program.run(*PLUMBERS, expect=130).text == ""


def test_a_folder_whose_name_is_not_utf_8_works(program):
    folder = os.fsdecode(b"caf\xe9")
    (program.folder / folder).mkdir()
    here = ("--data-dir", folder)
    program.site.break_(faults.challenge(403), "page=2", times=1)
    assert "Wrote 140" in program.run(*PLUMBERS, *here, "-o", f"{folder}/a.xlsx").out
    for command in (["resume"], ["progress", "--json"], ["journal"], ["backup", f"{folder}/b.db"]):
        assert program.run(*command, *here).out


@pytest.mark.parametrize(
    "arguments",
    [
        ["export", "~nobody-at-all/x.csv"],
        ["backup", "~nobody-at-all/x.db"],
        ["-o", "~nobody-at-all/x.csv"],
        ["progress", "--data-dir", "~nobody-at-all"],
    ],
)
def test_an_unknown_home_folder_is_named(program, arguments):
    program.run(*PLUMBERS, "--max-pages", 1)
    assert "~nobody-at-all" in program.run(*arguments, expect=2).err


def test_quiet_prints_nothing_unless_something_needs_attention(program):
    assert program.run(*CRAWL, "--quiet").text == ""
    program.assert_has_truth(FIRST_PAGE)
    assert "invalid_location" in program.run("-cplumbers", "-lAtlantis, TX", "-q", expect=1).out
    assert "no results" in program.run("-cplumers", "-lAustin, TX", "-q").out
    assert "left as it is" in program.run(*CRAWL, "--new-since", "2999-01-01", "-q").out
