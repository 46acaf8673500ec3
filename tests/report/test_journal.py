import json

import pytest

from scrape_yp.practice import faults
from scrape_yp.report.journal_reader import JournalReader
from tests.harness import ALL_FOUR, PLUMBERS, until

pytestmark = pytest.mark.two_workers


def events(program, *filters):
    return [
        json.loads(line) for line in program.run("journal", "--json", *filters).out.splitlines()
    ]


def test_the_journal_tells_a_crawl_in_order_and_can_be_filtered(program):
    program.site.break_(faults.status(500), r"austin-tx/plumbers\?page=2", times=1)
    program.run(*ALL_FOUR, rate=1200, heartbeat_interval=0.05)
    story = events(program, "--target", "/austin-tx/plumbers")
    assert [(e["event"], e["page"]) for e in story if e["event"] != "heartbeat"] == [
        ("target_start", 1), ("page_complete", 1), ("target_error", 2), ("target_start", 2),
        *(("page_complete", n) for n in range(2, 6)), ("target_complete", 5),
    ]  # fmt: skip
    assert {e["worker"][:2] for e in events(program, "--event", "heartbeat", "--worker", "w1")} == {
        "w1"
    }
    assert sorted(e["worker"][:2] for e in events(program, "--last")) == ["w1", "w2"]
    assert len(events(program, "-n", 3)) == 3


def test_it_follows_a_crawl_and_is_written_through_before_a_kill(program, page_three):
    follower = program.start("journal", "--follow", "--event", "page_complete")
    run = program.start(*PLUMBERS)
    page_three.wait()
    run.kill_all()
    until(lambda: follower.text.count("page_complete") == 2)
    follower.process.terminate()
    assert follower.wait().code == 143


def test_a_torn_last_line_and_junk_are_passed_over(program):
    program.run(*PLUMBERS, workers=1)
    before = events(program)
    with next(program.data.glob("journal/*")).open("ab") as file:
        file.write(b'\xff\0junk\n[1]\n{"time": "2030-01-01", "eve')
    assert events(program) == before


def test_a_reader_loses_and_repeats_nothing_across_rotation(tmp_path):
    file, reader = tmp_path / "w1.jsonl", JournalReader(tmp_path)
    file.write_bytes(b"1\n2")
    assert reader.new_lines() == [b"1"]
    file.write_bytes(b"1\n2\n3\n")
    file.rename(tmp_path / "w1.jsonl.1")
    file.write_bytes(b"4\n")
    assert reader.new_lines() == [b"2", b"3", b"4"]
    assert reader.new_lines() == []
