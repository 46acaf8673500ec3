"""The commands backup and restore."""

import os
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS, closed_port

ROUND_ROCK = "/round-rock-tx/plumbers"

# Kills a command just before the Nth time that it renames, links or deletes a database's file.
KILL_AT_STEP = """
import itertools, os, sys
steps = itertools.count()
def watch(event, arguments):
    if event in ("os.rename", "os.link", "os.remove") and "scrape-yp.db" in str(arguments[0]):
        if str(next(steps)) == os.environ.get("KILL_AT"):
            os.kill(os.getpid(), 9)
sys.addaudithook(watch)
"""


def names_in(folder, pattern):
    return sorted(file.name for file in folder.glob(pattern))


@pytest.fixture
def backed_up(program):
    """backup.db holds Round Rock's 140 plumbers."""
    program.run("-cplumbers", "-lRound Rock, TX")
    program.run("backup", "backup.db")
    return program


def kill_mid_crawl(program, page_three):
    run = program.start(*PLUMBERS, workers=1)
    page_three.wait()
    run.kill_all()


def test_a_backup_made_mid_crawl_is_one_whole_file_that_carries_on(program, page_three, db):
    run = program.start(*PLUMBERS, workers=1, db=db, request_timeout=99)
    page_three.wait()
    assert "60 businesses; 0 of 1 search done" in program.run("backup", "b.db", db=db).out
    assert names_in(program.folder, "*b.db*") == ["b.db"]
    assert program.exported("--db", "b.db") == program.exported("--db", db)

    program.data.mkdir(exist_ok=True)
    shutil.copy(program.folder / "b.db", program.database)
    assert program.sql("SELECT * FROM workers") == []
    assert program.targets("status, page_current") == [("PLANNED", 2)]
    assert "Warning" not in program.run().err
    program.assert_has_truth(FIRST_PAGE)
    page_three.release()
    assert run.wait().code == 0


def test_a_backup_needs_no_write_lock(program, sqlite):
    with sqlite.write():
        program.run("backup", "b.db", db=sqlite.path, hang_timeout=1)


def test_a_backup_destroys_nothing_but_an_older_backup(backed_up):
    folder = backed_up.folder
    (folder / "link.db").symlink_to(backed_up.database)
    (folder / "leads.csv").write_text("name\n")
    (folder / "killed.db-wal").write_text("frames")
    for name, says in {
        "data/scrape-yp.db": "own database",
        "link.db": "own database",
        "data/scrape-yp.db-wal": "keeps beside it",
        "data/scrape-yp.db.lock": "keeps beside it",
        "killed.db": "would spoil",
        "leads.csv": "not an earlier backup",
        "data": "not an earlier backup",
        "~nobody-at-all/b.db": "whose home folder",
        "-": "needs a file name",
    }.items():
        assert says in backed_up.run("backup", name, expect=2).err
    backed_up.run("backup", "backup.db")
    backed_up.assert_has_truth(ROUND_ROCK)


def test_a_damaged_database_does_not_replace_a_good_backup(backed_up):
    before = (backed_up.folder / "backup.db").read_bytes()
    ((page,),) = backed_up.sql("SELECT rootpage FROM sqlite_master WHERE name = 'company_phone'")
    with backed_up.database.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xee" * 4096)
    result = backed_up.run("backup", "backup.db", expect=2)
    assert "data/scrape-yp.db is damaged" in result.err
    assert (backed_up.folder / "backup.db").read_bytes() == before


def test_restore_keeps_all_of_the_killed_crawl_that_it_replaces(backed_up, page_three):
    backup = (backed_up.folder / "backup.db").read_bytes()
    run = backed_up.start(*PLUMBERS, workers=1, request_timeout=99)
    page_three.wait()
    assert "A crawl is running" in backed_up.run("restore", "backup.db", expect=2).err
    run.kill_all()
    shutil.copytree(backed_up.data, backed_up.folder / "before")

    said = backed_up.run("restore", "backup.db").out
    assert "140 businesses" in said
    assert "scrape-yp.before-restore-1.db" in said
    backed_up.assert_has_truth(ROUND_ROCK)
    kept = backed_up.exported("--db", "data/scrape-yp.before-restore-1.db")
    assert kept == backed_up.exported("--data-dir", "before")
    assert (backed_up.folder / "backup.db").read_bytes() == backup
    assert "before-restore-2.db" in backed_up.run("restore", "backup.db").out


@pytest.mark.parametrize("left", [b"damaged" * 999, None], ids=["damaged", "deleted"])
def test_restore_keeps_what_it_cannot_read(backed_up, page_three, left):
    kill_mid_crawl(backed_up, page_three)
    log = (backed_up.data / "scrape-yp.db-wal").read_bytes()
    backed_up.database.write_bytes(left) if left else backed_up.database.unlink()
    backed_up.run("restore", "backup.db")
    kept = [file.read_bytes() for file in sorted(backed_up.data.glob("*before-restore*"))]
    assert kept == ([left, log] if left else [log])
    backed_up.assert_has_truth(ROUND_ROCK)


def test_restore_changes_nothing_unless_the_file_is_a_sound_backup(backed_up):
    whole, before = (backed_up.folder / "backup.db").read_bytes(), backed_up.database.read_bytes()
    for content, says in [
        (b"", "no backup in bad.db"),
        (b"name,phone\n" * 99, "bad.db is damaged"),
        (whole[: len(whole) // 2], "bad.db is damaged"),
        (whole[:-8192] + b"\xee" * 8192, "bad.db is damaged"),
    ]:
        (backed_up.folder / "bad.db").write_bytes(content)
        assert says in backed_up.run("restore", "bad.db", expect=2).err
    assert "own database" in backed_up.run("restore", backed_up.database, expect=2).err
    on_server = backed_up.run("restore", "backup.db", db="postgresql://127.0.0.1/a", expect=2)
    assert "copy FILE" in on_server.err
    assert backed_up.database.read_bytes() == before
    assert names_in(backed_up.data, "*restore*") == []


@pytest.mark.skipif(os.name == "nt", reason="a file's size cannot be limited")
def test_a_huge_file_that_is_not_ours_is_refused_without_a_copy(program):
    import resource

    def no_room_for_a_copy():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    with closing(sqlite3.connect(program.folder / "other.db")) as other:
        other.executescript("CREATE TABLE songs (title); PRAGMA user_version = 1")
    whole = (program.folder / "other.db").read_bytes()
    for start, command, says in [
        (b"", ["restore"], "is not a database"),
        (whole[:100], ["restore"], "is not a database"),
        (whole, ["restore"], "another program"),
        (b"", ["export", "a.csv", "--db"], "is not a database"),
        (b"", ["copy", f"--db=postgresql://127.0.0.1:{closed_port()}/a"], "is not a database"),
    ]:
        (program.folder / "huge.db").write_bytes(start)
        os.truncate(program.folder / "huge.db", 5_000_000_000)  # sparse, so it takes no room
        result = program.run(
            *command, "huge.db", popen={"preexec_fn": no_room_for_a_copy}, expect=2
        )
        assert says in result.err
    assert (names_in(program.folder, "huge*"), names_in(program.data, "*")) == (["huge.db"], [])


def test_a_restore_killed_at_any_step_leaves_the_old_crawl_or_the_new(backed_up, page_three):
    kill_mid_crawl(backed_up, page_three)
    shutil.copytree(backed_up.data, backed_up.folder / "before")
    old, new = backed_up.exported(), backed_up.exported("--db", "backup.db")
    backed_up.inject(KILL_AT_STEP, cold=False)
    for step in range(20):
        shutil.rmtree(backed_up.data)
        shutil.copytree(backed_up.folder / "before", backed_up.data)
        backed_up.env["KILL_AT"] = str(step)
        code = backed_up.start("restore", "backup.db").wait().code
        del backed_up.env["KILL_AT"]
        assert backed_up.exported() in (old, new)
        if code != -signal.SIGKILL:
            break
    assert (code, step > 2) == (0, True)


def test_restore_makes_a_new_data_folder(backed_up):
    shutil.rmtree(backed_up.data)
    assert "kept as" not in backed_up.run("restore", "backup.db").out
    backed_up.run(*ALL_FOUR)
    backed_up.assert_has_truth()


def test_a_backup_replaces_only_a_backup_and_never_a_crawl(program):
    program.run(*PLUMBERS, "--max-pages", 1)
    program.run(*PLUMBERS, "--data-dir", "other")
    assert "not an earlier backup" in program.run("backup", "other/scrape-yp.db", expect=2).err
    program.run("backup", "b.db")
    assert len(program.exported("--db", "b.db")) == 30
    program.run("backup", "b.db")
    program.run(*PLUMBERS, "--db", "b.db")
    program.run("backup", "b.db", expect=2)
