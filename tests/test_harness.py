"""The tests' own helpers hide no failure."""

import sqlite3

import psycopg
import pytest

from tests.harness import PLUMBERS


def test_a_wrong_query_raises_and_a_right_one_waits_for_the_tables(program, db, page_three):
    program.settings["db"] = db
    program.start(*PLUMBERS)
    assert len(program.sql("SELECT COUNT(*) FROM companies")) == 1
    for query in ("SELECT * FROM compnies", "SELECT nme FROM companies"):
        with pytest.raises((sqlite3.OperationalError, psycopg.ProgrammingError)):
            program.sql(query)


def test_a_damaged_file_that_db_names_is_noticed(program):
    program.settings["db"] = "other.db"
    program.run(*PLUMBERS, "--max-pages", 1)
    connection = sqlite3.connect(program.folder / "other.db")
    connection.executescript(
        "CREATE INDEX wrong ON companies (name); PRAGMA writable_schema = ON;"
        "UPDATE sqlite_master SET sql = replace(sql, '(name)', '(city)') WHERE name = 'wrong'"
    )
    connection.close()
    with pytest.raises(AssertionError, match="missing from index"):
        program.assert_is_sound()
