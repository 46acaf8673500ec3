"""Other accounts cannot read a crawl's data, whatever the umask."""

import os
import stat

import pytest

from scrape_yp.db.engine.schema import open_file
from scrape_yp.resilience.common_budget import CommonBudget
from scrape_yp.resilience.gate_state import GatePolicy
from scrape_yp.resilience.website_pace import WebsitePace
from scrape_yp.settings import Settings
from scrape_yp.worker.files import append_line, keep_evidence
from tests.harness import PLUMBERS

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")


@pytest.fixture(autouse=True)
def open_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def open_to_others(folder):
    return [path.name for path in [folder, *folder.rglob("*")] if mode(path) & 0o077]


def test_all_that_a_crawl_keeps_is_private_and_its_list_is_not(program, page_three):
    program.data.mkdir(0o755)  # as in a checkout
    run = program.start(*PLUMBERS, "-o", "leads.csv", request_timeout=99, cold=True)
    page_three.wait()
    kept = {path.name for path in program.data.iterdir()}
    assert {"scrape-yp.db-wal", "scrape-yp.db-shm", "tokens", "logs", "journal"} < kept
    assert (open_to_others(program.data), mode(program.data)) == (["data"], 0o755)
    assert open_to_others(program.folder / "state") == []
    page_three.release()
    assert run.wait().code == 0
    assert mode(program.folder / "leads.csv") == 0o666


def test_a_database_elsewhere_is_private_with_every_folder_made_for_it(tmp_path):
    (tmp_path / "public").mkdir()
    for path in (tmp_path / "public/a.db", tmp_path / "public/new/newer/a.db"):
        with open_file(path, 5):
            assert len(list(path.parent.glob("a.db*"))) == 4
            assert open_to_others(tmp_path / "public") == ["public"]


def test_a_database_that_its_owner_has_shared_stays_shared(tmp_path):
    (path := tmp_path / "a.db").touch(0o660)
    with open_file(path, 5):
        assert [mode(file) for file in tmp_path.glob("a.db*")] == [0o660] * 4


def test_backups_and_what_a_restore_leaves_are_private(program):
    program.run("add", *PLUMBERS)
    backup = program.folder / "b.db"
    for _ in range(2):  # the second replaces one that all could read
        program.run("backup", backup)
        assert mode(backup) == 0o600
        backup.chmod(0o644)
    program.database.chmod(0o644)
    program.run("restore", backup)
    assert [mode(file) for file in program.data.glob("*.db")] == [0o600] * 2
    program.run("restore", backup, data_dir="new/data")
    assert open_to_others(program.folder / "new") == []


def test_evidence_and_a_log_that_has_rolled_over_are_private(tmp_path):
    settings = Settings(data_dir=str(tmp_path / "data"))
    keep_evidence(settings, "/page", b"old").chmod(0o644)
    assert keep_evidence(settings, "/page", b"new").read_bytes() == b"new"
    for _ in range(3):
        append_line(tmp_path / "data/logs/w1.log", "x" * 900_000)
    assert (tmp_path / "data/logs/w1.log.1").exists()
    assert open_to_others(tmp_path / "data") == []


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_budget_is_private_unless_its_folder_was_made_for_several_users(tmp_path, is_shared):
    folder, settings = tmp_path / "budget", Settings()
    if is_shared:
        folder.mkdir(0o777)
    WebsitePace(folder).hold("a.example", 5)
    policy = GatePolicy.from_settings(settings, settings.host_at("http://127.0.0.1"))
    with CommonBudget(folder, "127.0.0.1", policy, 5).joined():
        assert {mode(path) & 0o066 for path in [folder, *folder.rglob("*")]} == {0o066 * is_shared}
