"""Where in a PostgreSQL database the crawl is, and whether the database can hold one."""

from typing import Any

import psycopg

from scrape_yp.errors import StorageError

# New tables go in the first schema of the search path, which is the role's own if it has one.
# Ours may be further along, so the session keeps to the schema that has them.
FIND_OUR_SCHEMA = (
    "SELECT set_config('search_path', relnamespace::regnamespace::text, false) "
    "FROM pg_class WHERE oid = to_regclass('yp_targets')"
)
_SCHEMAS = (
    "SELECT schemaname, schemaname = current_schema() FROM pg_tables "
    "WHERE tablename = 'yp_targets' ORDER BY 1"
)
_ANY_TEXT = ("UTF8", "SQL_ASCII")  # the second stores whatever bytes it is given


def survey(connection: psycopg.Connection[Any], name: str) -> str | None:
    """Returns a warning if there is no crawl where we look, but may be one in another schema."""
    schemas = dict(connection.execute(_SCHEMAS).fetchall())
    others = [schema for schema, is_ours in schemas.items() if not is_ours]
    if len(others) == len(schemas):  # otherwise its data can still be read, and moved
        check_encoding(connection, name)
    elif connection.execute("SELECT 1 FROM yp_targets LIMIT 1").fetchall():
        return None
    if not others:
        return None
    return (
        f"{name} has no crawl in this role's schema, but has our tables in {', '.join(others)}. "
        f"To use those, end db with ?options=-csearch_path%3D{others[0]}"
    )


def check_encoding(connection: psycopg.Connection[Any], name: str) -> None:
    encoding = connection.info.parameter_status("server_encoding")
    if encoding not in _ANY_TEXT:
        raise StorageError(
            f"{name} has the encoding {encoding}, which cannot hold every business's name. Make "
            "a database with: createdb --encoding=UTF8 --template=template0 --locale=C NAME. If "
            "this one has a crawl, move it there with the commands backup and copy."
        )
