"""A database whose files are copied, moved, deleted or replaced one by one."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from scrape_yp.db.engine import schema
from scrape_yp.db.engine.schema import open_file
from scrape_yp.db.queue import targets
from scrape_yp.db.records import Search
from scrape_yp.errors import StorageError
from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, ROOT, race, until

# As a release that made no stamps and few checkpoints: adds some searches, and is killed.
UNSTAMPED = """
import os, sys, peewee
from playhouse.migrations import Runner
engine = peewee.SqliteDatabase(sys.argv[1], pragmas={"journal_mode": "wal"})
Runner(engine, sys.argv[2]).up("0002_report_indexes")
for n in range(int(sys.argv[3])):
    engine.execute_sql(
        "INSERT INTO yp_targets (kind, path, category, place, status, page_target, next_page_url) "
        "VALUES ('search', hex(randomblob(99)), 'b', 'a', 'PLANNED', 1, '')"
    )
os._exit(0)
"""

# Makes a database and adds to it, and is killed just before its Nth SQL statement.
KILLED_AT = """
import itertools, os, pathlib, sqlite3, sys, playhouse.migrations
from scrape_yp.db import records
from scrape_yp.db.engine import schema
from scrape_yp.db.queue import targets
import scrape_yp.leads.cleaning  # once, and not in each child
connect = sqlite3.connect
def traced(*args, **options):
    def trace(sql):  # a kill anywhere in a transaction is as one at its end
        if (sql == "COMMIT" or not connection.in_transaction) and next(count) == n:
            os.kill(os.getpid(), 9)
    connection = connect(*args, **options)
    connection.set_trace_callback(trace)
    return connection
sqlite3.connect = traced
for n in range(1000):
    count = itertools.count()
    if not os.fork():
        with schema.open_file(pathlib.Path(sys.argv[1], f"{n}.db"), 5) as database:
            targets.add(database, [records.Search("/a/b", "b", "a")], 1)
        os._exit(0)
    if os.wait()[1] != 9:
        break
"""


def log_of(path):
    return path.with_name(f"{path.name}-wal")


def add(database, *names):
    return targets.add(database, [Search(f"/a/{name}", "b", "a") for name in names], 1)


def searches_in(path):
    with open_file(path, 5) as database:
        count = database.engine.execute_sql("SELECT COUNT(*) FROM yp_targets").fetchone()[0]
        return count, database.warning


def leave_unstamped(path, searches):
    command = [sys.executable, "-c", UNSTAMPED, path, schema.MIGRATIONS, str(searches)]
    subprocess.run(command, check=True)


@pytest.fixture
def killed(program, page_three):
    """A crawl that was killed with 60 businesses saved."""
    run = program.start(*PLUMBERS, workers=1)
    page_three.wait()
    run.kill_all()
    return program


def test_a_copy_made_mid_crawl_catches_up_and_says_that_it_is_one(program, page_three):
    program.start(*PLUMBERS, workers=1, heartbeat_interval=0.2, request_timeout=99)
    page_three.wait()

    def export_of_a_copy():
        shutil.copy(program.database, program.folder / "copy.db")
        result = program.start("export", "-", "--plain", db="copy.db").wait()
        assert "without the file copy.db-wal" in result.err
        return result.err

    until(lambda: "Wrote 60 businesses" in export_of_a_copy(), timeout=20)
    assert "may lack the latest work" in program.run("progress", db="copy.db").err
    page_three.release()
    program.run(*PLUMBERS, db="copy.db")
    assert program.run("progress", db="copy.db").err == ""


def test_a_copy_of_a_closed_database_is_whole_and_brings_no_warning(killed):
    killed.run("progress")
    shutil.copy(killed.database, killed.folder / "copy.db")
    result = killed.run("export", "a.csv", db="copy.db")
    assert ("Wrote 60" in result.out, result.err) == (True, "")


def test_a_log_that_another_program_merged_is_not_missed_but_a_deleted_one_is(killed):
    shutil.copytree(killed.data, killed.folder / "other")

    def is_merged_by_a_look():
        with closing(sqlite3.connect(killed.database)) as browser:
            browser.execute("SELECT * FROM companies").fetchall()
        return not log_of(killed.database).exists()

    until(is_merged_by_a_look)  # the dead worker's last thread may have the file open still
    assert killed.run("progress").err == ""

    with open_file(other := killed.folder / "other/scrape-yp.db", 5) as database:
        reader = sqlite3.connect(f"file:{other}?mode=ro", uri=True)
        reader.execute("BEGIN").execute("SELECT * FROM companies")  # holds back checkpoints
        for name in "xyz":
            add(database, name)
    reader.close()
    log_of(other).unlink()
    assert "or that file was deleted" in killed.start("progress", db=other).wait().err


def test_a_reader_delays_no_write(sqlite):
    with open_file(sqlite.path, 5) as reader, reader.snapshot():
        reader.engine.get_tables()
        sqlite.engine.pragma("busy_timeout", 3_600_000)
        os.utime(sqlite.path, (0, 0))  # so a checkpoint is due
        assert add(sqlite, "x") == 1


@pytest.mark.parametrize("leave_empty_file", [False, True])
def test_a_log_whose_database_was_moved_is_refused_and_kept(killed, leave_empty_file):
    moved, log = killed.database.rename(killed.folder / "moved.db"), log_of(killed.database)
    if leave_empty_file:
        killed.database.touch()
    before = log.read_bytes()
    for command in (["add", *PLUMBERS], [], ["progress"], ["export", "-"], ["backup", "b.db"]):
        assert "move it back" in killed.run(*command, expect=2).err
    assert log.read_bytes() == before
    moved.replace(killed.database)
    assert len(killed.exported()) == 60


@pytest.mark.parametrize(
    "disturb",
    [
        lambda path: path.unlink(),
        lambda path: log_of(path).unlink(),
        lambda path: path.with_name(f"{path.name}-shm").unlink(),
        lambda path: path.parent.rename(path.parent.with_name("bin")),
        lambda path: shutil.copy(path, path.with_name("new")).replace(path),
    ],
    ids=["file", "log", "index", "folder", "replaced"],
)
def test_a_database_that_is_taken_away_stops_the_crawl(program, page_three, disturb):
    run = program.start(*PLUMBERS, workers=1)
    page_three.wait()
    disturb(program.database)
    page_three.release()
    result = run.wait()
    assert result.code == 3
    assert "was deleted, moved or replaced while the database was in use" in result.err
    assert "businesses saved" not in result.out
    assert len(program.asked()) == 3


def test_a_backup_copied_over_a_running_crawl_stops_it_and_is_not_harmed(program, page_three):
    program.run("add", *ALL_FOUR)
    program.run("backup", "backup.db")
    run = program.start(workers=1, heartbeat_interval=20)
    page_three.wait()
    shutil.copy(backup := program.folder / "backup.db", program.database)
    page_three.release()
    result = run.wait()
    assert (result.code, "was overwritten" in result.err) == (3, True)
    assert program.database.read_bytes() == backup.read_bytes()


@pytest.mark.parametrize("made_by", ["backup", "cp"])
def test_a_backup_copied_beside_a_stale_log_is_refused_unharmed(program, page_three, made_by):
    backup = program.folder / "backup.db"
    program.run("-cplumbers", "-lRound Rock, TX")
    if made_by == "cp":
        shutil.copy(program.database, backup)
    else:
        program.run("backup", backup)
    run = program.start(*PLUMBERS, workers=1)
    page_three.wait()
    run.kill_all()
    shutil.copy(backup, program.database)
    for command in (PLUMBERS, ["progress"], ["export", "-"]):
        assert "move scrape-yp.db-wal away" in program.run(*command, expect=2).err
    assert program.database.read_bytes() == backup.read_bytes()
    log_of(program.database).unlink()
    program.assert_has_truth("/round-rock-tx/plumbers")


def test_a_killed_crawl_moved_with_its_log_carries_on(killed):
    (killed.folder / "new").mkdir()
    for file in (killed.database, log_of(killed.database)):
        file.rename(killed.folder / "new" / file.name)
    killed.settings["data_dir"] = "new"
    assert "Warning" not in killed.run().err
    killed.assert_has_truth(FIRST_PAGE)


def test_an_unstamped_database_opens_whole_and_its_bare_copy_is_refused(tmp_path):
    leave_unstamped(tmp_path / "a.db", 50)
    copy = shutil.copy(tmp_path / "a.db", tmp_path / "copy.db")
    with pytest.raises(StorageError, match="cannot be read alone"):
        open_file(copy, 5)
    assert copy.stat().st_size == 4096
    assert searches_in(tmp_path / "a.db") == (50, None)


def test_an_unstamped_copy_beside_an_unstamped_log_is_refused_unharmed(tmp_path):
    for searches, name in [(5, "old.db"), (200, "newer.db")]:
        leave_unstamped(path := tmp_path / "a.db", searches)
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("SELECT * FROM yp_targets").fetchall()
        shutil.copy(path, tmp_path / name)
    leave_unstamped(path, 20)
    shutil.copy(tmp_path / "old.db", path)
    with pytest.raises(StorageError, match="does not fit"):
        open_file(path, 5)
    assert path.read_bytes() == (tmp_path / "old.db").read_bytes()


def test_a_kill_at_any_statement_of_the_first_command_raises_no_alarm(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED_AT, tmp_path], cwd=ROOT, check=True)
    files = list(tmp_path.glob("*.db"))
    assert len(files) > 50
    assert {searches_in(file) for file in files} == {(0, None), (1, None)}


def test_a_frame_that_a_kill_cut_short_raises_no_alarm(tmp_path):
    script = (
        "import os, pathlib, sys; from scrape_yp.db import records\n"
        "from scrape_yp.db.engine import schema; from scrape_yp.db.queue import targets\n"
        "database = schema.open_file(pathlib.Path(sys.argv[1]), 5)\n"
        "targets.add(database, [records.Search('/a/b', 'b', 'a')], 1)\n"
        "database.engine.execute_sql('PRAGMA wal_checkpoint').fetchall()\n"
        "log = open(sys.argv[1] + '-wal', 'r+b', buffering=0)\n"
        "leftover = log.read()[32 + 24:]\n"
        "targets.add(database, [records.Search('/a/c', 'c', 'a')], 1)\n"
        "os.pwrite(log.fileno(), leftover, 32 + 24)\n"  # only the first frame's header is new
        "os.kill(os.getpid(), 9)"
    )
    killed = subprocess.run([sys.executable, "-c", script, tmp_path / "a.db"], cwd=ROOT)
    assert killed.returncode == -signal.SIGKILL
    assert searches_in(tmp_path / "a.db") == (1, None)


def test_commands_that_race_to_open_write_and_close_raise_no_alarm(tmp_path):
    added = race(
        "import os, playhouse.migrations; from scrape_yp.db import records\n"
        "from scrape_yp.db.queue import targets\n"
        "from scrape_yp.storage import Settings, connect",
        "for n in range(150):\n"
        "    with connect(Settings(db=f'{sys.argv[1]}/{n // 30}.db'), 30) as database:\n"
        "        assert database.warning is None\n"
        "        search = records.Search(f'/{os.getpid()}/{n}', 'b', 'a')\n"
        "        print(targets.add(database, [search], 1))",
        tmp_path,
    )
    assert added == [1] * 600
    assert {searches_in(file) for file in tmp_path.glob("*.db")} == {(120, None)}


def test_an_old_sqlite_is_refused_with_the_cure(program):
    program.inject("import sqlite3; sqlite3.sqlite_version_info = (3, 34, 1)")
    assert "needs 3.35 or later. Install" in program.run(*PLUMBERS, expect=2).err
    assert not program.database.exists()
