"""Full disks, read-only folders and damaged files."""

import ctypes
import os
import resource
import shutil
import subprocess
import sys

import pytest

from scrape_yp.db.engine import schema
from scrape_yp.settings import Settings
from scrape_yp.worker import files
from scrape_yp.worker.journal import Event, Journal
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, ROOT

# The program is a later release, whose export reads a column that a migration adds.
LATER_RELEASE = """
import pathlib, sys
sys.path.insert(0, {root!r})
from scrape_yp.db import models
from scrape_yp.db.engine import schema
schema.MIGRATIONS = pathlib.Path("migrations").resolve()
models.CompanyRow.last_seen.column_name = "later"
"""
LATER_MIGRATION = """
def up(migrator, database):
    database.execute_sql("ALTER TABLE companies ADD later DEFAULT 0")
"""


def room_for(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def obeying_permissions():
    """Root ignores them, unless it gives up that power."""
    capbset_drop, dac_override = 24, 1
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(capbset_drop, dac_override, 0, 0, 0) == 0


def test_a_disk_that_fills_stops_the_run_and_the_next_one_resumes(program):
    result = program.run(*ALL_FOUR, popen=room_for(700_000), expect=3)
    assert "full" in result.err
    assert 0 < program.progress()["pages"] < 20
    program.run(*ALL_FOUR)
    program.assert_has_truth()


@pytest.mark.parametrize("name", ["leads.csv", "leads.xlsx"])
def test_an_export_that_does_not_fit_leaves_the_old_file(program, name):
    program.run(*ALL_FOUR, "-o", name)
    before = (program.folder / name).read_bytes()
    assert "is full" in program.run("export", name, popen=room_for(60_000), expect=3).err
    assert (program.folder / name).read_bytes() == before


def test_a_read_only_folder_is_named_and_nothing_is_harmed(program):
    program.run(*PLUMBERS)
    for path in [program.data, *program.data.rglob("*")]:
        path.chmod(0o555)
    result = program.run(*ALL_FOUR, popen={"preexec_fn": obeying_permissions}, expect=2)
    for path in [program.data, *program.data.rglob("*")]:
        path.chmod(0o755)
    assert "read-only" in result.err
    program.assert_has_truth(FIRST_PAGE)


@pytest.mark.parametrize("later_release", [False, True])
def test_the_leads_of_a_killed_crawl_are_rescued_from_a_read_only_folder(
    program, page_three, later_release
):
    run = program.start(*PLUMBERS, workers=1)
    page_three.wait()
    run.kill_all()
    if later_release:
        migrations = shutil.copytree(schema.MIGRATIONS, program.folder / "migrations")
        (migrations / "0900_later.py").write_text(LATER_MIGRATION)
        program.inject(LATER_RELEASE.format(root=str(ROOT)))
    for path in [program.data, *program.data.rglob("*")]:
        path.chmod(0o555)
    for command in (["export", "a.csv"], ["export", "-"], ["backup", "b.db"]):
        result = program.run(*command, popen={"preexec_fn": obeying_permissions})
        assert ("60 businesses" in result.text, "Warning" in result.err) == (True, False)
    assert not list(program.folder.glob(".*"))


def test_the_leads_of_a_killed_crawl_are_rescued_from_a_full_disk(program, page_three):
    own_mounts = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*own_mounts, "true"]).returncode:
        pytest.skip("a small disk cannot be mounted here")
    run = program.start(*PLUMBERS, workers=1)
    page_three.wait()
    run.kill_all()
    script = (
        "mkdir full && mount -t tmpfs -o size=8m none full && cp data/*.db data/*-wal full && "
        '! cat /dev/zero > full/filler && "$@" export a.csv && "$@" backup b.db'
    )
    ours = [sys.executable, ROOT / "run.py", "--data-dir=full", f"--base-url={program.site.url}"]
    command = [*own_mounts, "sh", "-c", script, "sh", *ours]
    result = subprocess.run(command, cwd=program.folder, capture_output=True, text=True)
    assert result.stdout.count("60 businesses") == result.stderr.count("a copy is read") == 2


def test_a_damaged_database_is_named_and_left_as_it_is(program):
    program.run(*PLUMBERS)
    whole = program.database.read_bytes()
    for damaged in (b"not a database" * 99, whole[:8192] + b"\xee" * (len(whole) - 8192)):
        program.database.write_bytes(damaged)
        for command in (ALL_FOUR, ["progress"], ["export", "a.csv"]):
            assert "is damaged" in program.run(*command, expect=2).err
        assert program.database.read_bytes() == damaged


def test_a_damaged_token_store_is_reported_and_the_crawl_goes_on(program):
    program.run(*PLUMBERS)
    next(program.data.glob("tokens/*.json")).write_bytes(b"\xff\0junk")
    assert "(the token store) is damaged" in program.run(*ALL_FOUR).err
    program.assert_has_truth()


def test_logs_that_cannot_be_written_do_not_stop_a_crawl(program):
    program.data.mkdir()
    for name in ("logs", "journal"):
        (program.data / name).touch()
    assert "starting another" not in program.run(*PLUMBERS).err
    program.assert_has_truth(FIRST_PAGE)


def test_a_journal_takes_bounded_space_however_long_it_is_written(tmp_path):
    journal = Journal(Settings(data_dir=str(tmp_path)), "w1")
    for _ in range(700):
        journal.write(Event.HEARTBEAT, doing="x" * 10_000)
    sizes = [file.stat().st_size for file in tmp_path.glob("journal/*")]
    assert len(sizes) == 2
    assert max(sizes) <= 2_000_000


def test_a_run_prunes_the_oldest_logs_and_journals(program):
    for folder in ("logs", "journal"):
        (program.data / folder).mkdir(parents=True)
        for age in range(250):
            (file := program.data / folder / f"old-{age}").touch()
            os.utime(file, (1e9 - age, 1e9 - age))
    program.run(*PLUMBERS)
    assert len(list(program.data.glob("*/old-*"))) <= 400
    assert len(list(program.data.glob("*/old-0"))) == 2


def test_evidence_takes_bounded_space_and_stays_in_its_folder(tmp_path):
    settings = Settings(data_dir=str(tmp_path))
    for number in range(60):
        kept = files.keep_evidence(settings, f"/../../a?page={number}", b"x")
    assert kept.parent == tmp_path / "evidence"
    assert len(list(kept.parent.iterdir())) == 50
    assert files.keep_evidence(settings, "/big", b"x" * 2_000_000).stat().st_size == 1_000_000
