"""A PostgreSQL database, through psycopg 3. A lost connection is made again at the next use."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import peewee
import psycopg
from psycopg import errors, sql

from scrape_yp.db.engine import postgres_errors
from scrape_yp.db.engine.connection import Database, Row
from scrape_yp.db.engine.statement import Statement
from scrape_yp.errors import DatabaseAway, StorageError

_WRITE_LOCK = 0x7363_7261_7065_7970  # "scrapeyp", as the key of an advisory lock
_DELIVERY_LOCK = _WRITE_LOCK + 1
_FETCH = 2000
# So that a link that goes dead is noticed in seconds, and not after TCP's quarter of an hour.
_LINK = {
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 5,
    "tcp_user_timeout": 15_000,
    "application_name": "scrape-yp",
    "client_encoding": "UTF8",
}
_SESSION = "SET synchronous_commit = on; SET jit = off; SET work_mem = '128MB'"
# New tables go in the first schema of the search path, which is the role's own if it has one.
# Ours may be further along, so the session keeps to the schema that has them.
_FIND_OUR_SCHEMA = (
    "SELECT set_config('search_path', relnamespace::regnamespace::text, false) "
    "FROM pg_class WHERE oid = to_regclass('yp_targets')"
)
_SCHEMAS = (
    "SELECT schemaname, schemaname = current_schema() FROM pg_tables "
    "WHERE tablename = 'yp_targets' ORDER BY 1"
)
_ANY_TEXT = ("UTF8", "SQL_ASCII")  # the second stores whatever bytes it is given


class Postgres(Database):
    """A connection to a server. `patience` is how long a write waits for a lock; None is no limit.

    The server ends a session that sits `idle_limit` seconds inside a write, which frees the locks
    of a client that is frozen or cut off.
    """

    def __init__(self, url: str, name: str, patience: float | None, idle_limit: float) -> None:
        self.name = name
        self._limits = (
            f"SET LOCAL lock_timeout = {_milliseconds(patience)}; "
            f"SET LOCAL idle_in_transaction_session_timeout = {_milliseconds(idle_limit)}"
        )
        self._cursors = itertools.count()
        self._in_transaction = False
        try:
            parameters: dict[str, Any] = _LINK | psycopg.conninfo.conninfo_to_dict(url)
        except psycopg.ProgrammingError:  # its message would quote the password
            raise StorageError(
                "db is not a PostgreSQL address. Write it as postgresql://user:password@host/name."
            ) from None
        # An empty address leaves it to libpq to find the database's name, if `url` has none.
        self.engine = peewee.PostgresqlDatabase("postgresql://", prefer_psycopg3=True, **parameters)

    def now(self) -> float:
        return float(self._run("SELECT extract(epoch FROM clock_timestamp())").fetchall()[0][0])

    @contextmanager
    def write(self, *, alone: bool = True) -> Iterator[None]:
        turn = f"; SELECT pg_advisory_xact_lock({_WRITE_LOCK})" if alone else ""
        with self._transaction(f"BEGIN ISOLATION LEVEL READ COMMITTED; {self._limits}{turn}"):
            self._check_encoding()
            yield

    @contextmanager
    def delivering(self) -> Iterator[None]:
        self._run(f"SELECT pg_advisory_lock({_DELIVERY_LOCK})")
        try:
            yield
        finally:
            with suppress(DatabaseAway):  # a lost connection has freed the lock already
                self._run("SELECT pg_advisory_unlock_all()")

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with self._transaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"):
            yield

    @contextmanager
    def schema_access(self, *, to_change: bool) -> Iterator[None]:
        if not to_change:
            with self.snapshot(), self._explained():
                self.warning = self._survey()
                yield
            return
        self._run(f"SELECT pg_advisory_lock({_WRITE_LOCK})")
        try:
            with self._explained():
                yield
        finally:
            self._run("SELECT pg_advisory_unlock_all()")

    def rows(self, statement: Statement, /, **values: object) -> list[Row]:
        text = self._text(statement, [values])
        if not self._in_transaction:  # then it is a read, which is harmless to send twice
            # A connection that has lain idle may have been lost long ago, and only find out now.
            with suppress(DatabaseAway):
                return self._run(text).fetchall()
        return self._run(text).fetchall()

    def stream(self, statement: Statement, /, **values: object) -> Iterator[Row]:
        # WITH HOLD, so that a slow reader keeps no transaction open.
        name = f"stream_{next(self._cursors)}"
        self._run(
            f"DECLARE {name} NO SCROLL CURSOR WITH HOLD FOR {self._text(statement, [values])}"
        )
        while rows := self._run(f"FETCH {_FETCH} FROM {name}").fetchall():
            yield from rows
        self._run(f"CLOSE {name}")

    def change_many(self, statement: Statement, rows: Iterable[Mapping[str, object]]) -> int:
        # One message, not psycopg's pipeline: the idle limit does not run inside a pipeline.
        assert self._in_transaction
        text = self._text(statement, rows)
        return sum(result.rowcount for result in self._run(text).results()) if text else 0

    def load(self, table: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
        """Fill an empty table in bulk, and move the sequence of its ids past the new rows."""
        names = sql.Identifier(table), sql.SQL(", ").join(map(sql.Identifier, columns))
        with self._explained():
            cursor = self._connection().cursor()
            with cursor.copy(sql.SQL("COPY {} ({}) FROM STDIN").format(*names)) as copy:
                for row in rows:
                    copy.write_row(row)
            if "id" in columns:
                latest = sql.SQL("SELECT setval(pg_get_serial_sequence(%s, 'id'), MAX(id)) FROM {}")
                cursor.execute(latest.format(names[0]), [table])

    def create_database(self, name: str) -> None:
        self._run(f"CREATE DATABASE {sql.Identifier(name).as_string()}")

    def drop_database(self, name: str) -> None:
        self._run(f"DROP DATABASE {sql.Identifier(name).as_string()} WITH (FORCE)")

    def integrity(self) -> str:
        """The server checks each page that it reads, so read them all."""
        try:
            for table in self.engine.get_tables():
                self._run(f'SELECT COUNT(md5(t::text)) FROM "{table}" t')
        except (errors.DataCorrupted, errors.IndexCorrupted) as error:
            return str(error)
        return "ok"

    def _survey(self) -> str | None:
        """Returns a warning if there is no crawl where we look, but may be in another schema."""
        schemas = dict(self._run(_SCHEMAS).fetchall())
        others = [schema for schema, is_ours in schemas.items() if not is_ours]
        if len(others) == len(schemas):  # otherwise its data can still be read, and moved
            self._check_encoding()
        elif self._run("SELECT 1 FROM yp_targets LIMIT 1").fetchall():
            return None
        if not others:
            return None
        return (
            f"{self.name} has no crawl in this role's schema, but has our tables in "
            f"{', '.join(others)}. To use those, end db with ?options=-csearch_path%3D{others[0]}"
        )

    def _check_encoding(self) -> None:
        encoding = self._connection().info.parameter_status("server_encoding")
        if encoding not in _ANY_TEXT:
            raise StorageError(
                f"{self.name} has the encoding {encoding}, which cannot hold every business's "
                "name. Make a database with: createdb --encoding=UTF8 --template=template0 "
                "--locale=C NAME. If this one has a crawl, move it there with the commands backup "
                "and copy."
            )

    def _text(self, statement: Statement, rows: Iterable[Mapping[str, object]]) -> str:
        compiled = statement.compiled(self.engine)
        with self._explained():
            cursor = psycopg.ClientCursor(self._connection())
            return "; ".join(cursor.mogrify(compiled.sql, compiled.parameters(row)) for row in rows)

    def _run(self, text: str) -> psycopg.Cursor[Any]:
        with self._explained():
            return psycopg.ClientCursor(self._connection()).execute(text.encode())

    def _connection(self) -> psycopg.Connection[Any]:
        if self.engine.is_closed():
            if self._in_transaction:  # its rest must not run on a new connection
                raise postgres_errors.away(self.name, "the connection was lost")
            self.engine.connection().execute(f"{_SESSION}; {_FIND_OUR_SCHEMA}")
        connection: psycopg.Connection[Any] = self.engine.connection()
        return connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        try:
            self._run(begin)
            self._in_transaction = True
            yield
            self._run("COMMIT")
        except BaseException:
            if not self.engine.is_closed():
                with suppress(DatabaseAway):
                    self._run("ROLLBACK")
            raise
        finally:
            self._in_transaction = False

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (psycopg.Error, peewee.PeeweeException) as error:
            cause = getattr(error, "orig", error)
            if self.engine.is_closed():
                raise postgres_errors.of_connecting(cause, self.name) from None
            if self.engine.connection().closed:
                self.engine.close()
                raise postgres_errors.away(self.name, postgres_errors.gist(cause)) from None
            if explanation := postgres_errors.of_statement(cause, self.name):
                raise explanation from None
            raise


def _milliseconds(seconds: float | None) -> int:
    """A time-out as PostgreSQL takes it, where 0 means no limit."""
    return 0 if seconds is None else min(max(round(seconds * 1000), 1), 2**31 - 1)
