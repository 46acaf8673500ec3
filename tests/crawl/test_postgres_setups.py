"""PostgreSQL databases that are not set up as the manual says."""

import secrets
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.harness import ALL_FOUR, FIRST_PAGE, PLUMBERS


def execute(url, *statements):
    with psycopg.connect(url, autocommit=True) as connection:
        for statement in statements:
            connection.execute(statement)


@pytest.fixture
def role(postgres_url):
    """The name of a new role that may make tables in `public`, and the address for it."""
    name, url = f"role_{secrets.token_hex(4)}", urlsplit(postgres_url)
    execute(
        postgres_url,
        f"CREATE ROLE {name} LOGIN PASSWORD 'secret'",
        f"GRANT ALL ON SCHEMA public TO {name}",
    )
    return name, url._replace(netloc=f"{name}:secret@{url.hostname}:{url.port}").geturl()


def test_a_latin1_database_is_refused_before_any_request(program, postgres_url):
    name = urlsplit(postgres_url).path[1:]
    execute(postgres_url, f"CREATE DATABASE {name}_l ENCODING LATIN1 TEMPLATE template0")
    result = program.run(*PLUMBERS, db=f"{postgres_url}_l", expect=2)
    assert "encoding LATIN1" in result.err
    assert not program.site.requests


def test_a_crawl_that_is_in_latin1_already_can_be_moved_but_not_carried_on(program, postgres_url):
    program.run("add", *PLUMBERS, db=postgres_url)
    execute(
        postgres_url,
        "UPDATE pg_database SET encoding = pg_char_to_encoding('LATIN1') "
        "WHERE datname = current_database()",
    )
    assert "backup and copy" in program.run(db=postgres_url, expect=2).err
    assert "0 of 1 search" in program.run("backup", "b.db", db=postgres_url).out


def test_the_name_of_the_database_may_come_from_a_service_or_the_environment(program, postgres_url):
    url = urlsplit(postgres_url)
    (services := program.folder / "services").write_text(
        f"[leads]\nhost={url.hostname}\nport={url.port}\nuser={url.username}\n"
        f"password={url.password}\ndbname={url.path[1:]}\n"
    )
    program.env["PGSERVICEFILE"] = str(services)
    program.run(*PLUMBERS, db="postgresql://?service=leads")
    assert "not found" in program.run("progress", db="postgresql://?service=no", expect=2).err
    program.env["PGDATABASE"] = url.path[1:]
    assert len(program.exported("--db", url._replace(path="").geturl())) == 140


@pytest.mark.parametrize("db", ["host=127.0.0.1 dbname=leads", "dbname = leads", "postgres:/leads"])
def test_a_servers_settings_are_not_taken_for_a_file_name(program, db):
    for command in (PLUMBERS, ["progress"]):
        assert "postgresql://host/name" in program.run(*command, db=db, expect=2).err
    assert not list(program.folder.rglob("*leads*"))


def test_tables_in_public_are_found_by_a_role_that_has_its_own_schema(program, postgres_url, role):
    name, program.settings["db"] = role
    program.run(*PLUMBERS)
    execute(postgres_url, f"CREATE SCHEMA AUTHORIZATION {name}")
    program.assert_has_truth(FIRST_PAGE)


def test_a_crawl_in_a_schema_that_is_not_searched_is_named(program, postgres_url, role):
    name, url = role
    execute(postgres_url, f"CREATE SCHEMA AUTHORIZATION {name}")
    program.run(*PLUMBERS, db=url)
    for _ in range(2):  # the first makes empty tables, which must not silence the second
        warning = program.run("progress", db=postgres_url).err
        assert f"has our tables in {name}" in warning
    assert len(program.exported("--db", postgres_url + warning.split()[-1])) == 140


@pytest.mark.parametrize(
    "columns",
    ["(version text)", "AS SELECT 1 AS id, '0001_blog' AS name, now() AS applied"],
    ids=["other columns", "other names"],
)
def test_the_migrations_of_another_program_are_named(program, postgres_url, columns):
    execute(postgres_url, f"CREATE TABLE schema_migration {columns}")
    result = program.run(*PLUMBERS, db=postgres_url, expect=2)
    assert "another program: its table schema_migration" in result.err


def test_workers_that_meet_the_connection_limit_stop_the_run_at_once(program, postgres_url, role):
    name, url = role
    execute(postgres_url, f"ALTER ROLE {name} CONNECTION LIMIT 2")
    result = program.run(*ALL_FOUR, db=url, give_up_after=3600, expect=3)
    assert "Use fewer --workers" in result.err
