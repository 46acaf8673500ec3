import shutil
import sqlite3
from contextlib import closing

import peewee
import pytest

from scrape_yp import storage
from scrape_yp.db import models
from scrape_yp.db.engine import schema
from scrape_yp.db.engine.schema import open_file
from scrape_yp.db.queue import targets
from scrape_yp.db.records import Search
from scrape_yp.errors import LockBusy, StorageError, StorageInterrupted
from scrape_yp.settings import Settings
from tests.harness import race


def test_the_migrations_make_exactly_the_columns_of_the_models(database):
    tables = {m for m in vars(models).values() if isinstance(m, peewee.ModelBase)}
    assert set(models.TABLES) == tables - {peewee.Model, models._Table, models.Migration}
    for model in models.TABLES:
        made = {column.name for column in database.engine.get_columns(model._meta.table_name)}
        assert made == set(model._meta.columns)
    indexes = {index.name: index.columns[0] for index in database.engine.get_indexes("companies")}
    del indexes["company_premises"]  # of an expression
    assert set(indexes.values()) - {"id"} == {"ypid", "phone", "email", "domain", "website"}


def test_an_empty_file_starts_afresh(tmp_path):
    (tmp_path / "a.db").touch()
    with open_file(tmp_path / "a.db", 1) as database:
        assert "yp_targets" in database.engine.get_tables()


def make_garbage(path):
    path.write_bytes(b"name,phone\n" * 500)


def make_foreign(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE recipes (name)")


def make_newer(path):
    with open_file(path, 1) as database:
        database.engine.execute_sql(
            "INSERT INTO schema_migration VALUES (99, '0099_later', '2030')"
        )


@pytest.mark.parametrize(
    ("make", "says"),
    [(make_garbage, "damaged"), (make_foreign, "another program"), (make_newer, "newer release")],
)
def test_a_file_that_cannot_be_used_is_refused_and_left_untouched(tmp_path, make, says):
    path = tmp_path / "a.db"
    make(path)
    before = path.read_bytes()
    with pytest.raises(StorageError, match=says):
        open_file(path, 1)
    assert path.read_bytes() == before


def test_a_later_migration_is_applied_once_whole_and_keeps_the_data(tmp_path, monkeypatch):
    path, folder = tmp_path / "a.db", tmp_path / "odd [name]"
    with open_file(path, 1) as database:
        targets.add(database, [Search("/a/b", "b", "a")], 1)
    shutil.copytree(schema.MIGRATIONS, folder)
    monkeypatch.setattr(schema, "MIGRATIONS", folder)
    step = "def up(migrator, database):\n    database.execute_sql('ALTER TABLE yp_targets ADD x')\n"
    (folder / "0900_next.py").write_text(step + "    1 / 0\n")
    with pytest.raises(ZeroDivisionError):
        open_file(path, 1)
    (folder / "0900_next.py").write_text(step)
    for _ in range(2):
        with open_file(path, 1) as database:
            rows = database.engine.execute_sql("SELECT path, x FROM yp_targets").fetchall()
            assert rows == [("/a/b", None)]


def test_a_database_of_the_first_format_gains_the_indexes_and_keeps_the_data(
    db, tmp_path, monkeypatch
):
    def contents():
        with storage.connect(Settings(db=db), patience=5) as database:
            added = database.engine.execute_sql(
                "INSERT INTO counters VALUES ('host', 'pages', 1) ON CONFLICT DO NOTHING"
            ).rowcount
            indexes = {index.name for index in database.engine.get_indexes("yp_targets")}
            return added, "target_census" in indexes

    (first := tmp_path / "first").mkdir()
    shutil.copy(schema.MIGRATIONS / "0001_first_tables.py", first)
    with monkeypatch.context() as earlier:
        earlier.setattr(schema, "MIGRATIONS", first)
        assert contents() == (1, False)
    assert contents() == (0, True)


def test_processes_racing_to_make_a_database_all_succeed(tmp_path):
    tables = race(
        "import playhouse.migrations; from scrape_yp.storage import Settings, connect",
        "for n in range(10):\n"
        "    print(len(connect(Settings(db=f'{sys.argv[1]}/{n}.db'), 30).engine.get_tables()))",
        tmp_path,
    )
    assert tables == [len(models.TABLES) + 2] * 40  # with those of the migrations and of SQLite


def test_a_full_database_says_so_and_works_again_once_there_is_room(sqlite):
    searches = [Search(f"/a/{n}", "b", "a") for n in range(1000)]
    sqlite.engine.pragma("max_page_count", 1)
    with pytest.raises(StorageInterrupted, match="is full"):
        targets.add(sqlite, searches, 1)
    sqlite.engine.pragma("max_page_count", 100_000)
    assert targets.add(sqlite, searches, 1) == 1000


def test_every_write_holds_the_file_lock_and_a_waiter_names_the_holder(sqlite):
    with open_file(sqlite.path, patience=0.01) as other:
        assert other.lock.current_hold() is None
        with sqlite.write(), pytest.raises(LockBusy, match=r"Process \d+ .* holds the lock"):
            other.write().__enter__()


def test_a_program_that_ignores_our_lock_is_named_as_the_cause(sqlite):
    with (
        closing(sqlite3.connect(sqlite.path)) as shell,
        open_file(sqlite.path, 0.01) as ours,
    ):
        shell.execute("BEGIN IMMEDIATE")
        with pytest.raises(LockBusy, match="Another program has a transaction open"):
            ours.write().__enter__()
        assert ours.lock.current_hold() is None
