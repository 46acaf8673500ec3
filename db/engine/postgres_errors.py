"""What PostgreSQL's errors mean for the user. `name` is the database's, fit to be shown."""

import re

import psycopg
from psycopg import errors

from scrape_yp.errors import (
    DatabaseAway,
    LockBusy,
    StorageError,
    StorageInterrupted,
    TooManyConnections,
)

# A connection that fails has no error code, only words.
_NO_ROOM = re.compile("too many (clients|connections)|connection slots are reserved")
_REFUSED = re.compile(
    "authentication failed|no password supplied|does not exist|pg_hba|permission|service.*not found"
)


def of_connecting(error: BaseException, name: str) -> StorageError:
    said = gist(error)
    if _NO_ROOM.search(said):
        return TooManyConnections(
            f"{name} allows no more connections: {said}. A crawl needs two for each worker, and "
            "two more. Use fewer --workers, or raise the server's or the role's connection limit."
        )
    if _REFUSED.search(said):
        return StorageError(f"{name} refuses us: {said}. Check db, and create it first.")
    return away(name, said)


def of_statement(error: BaseException, name: str) -> StorageError | None:
    said = gist(error)
    if isinstance(error, errors.LockNotAvailable | errors.DeadlockDetected):
        return LockBusy(
            f"Another client holds a lock in {name} and does not let go. Find it in "
            "pg_stat_activity and end it, then run the same command again."
        )
    if isinstance(error, errors.InsufficientPrivilege | errors.ReadOnlySqlTransaction):
        return StorageError(f"Cannot write to {name}: {said}. Use a role that owns it.")
    if isinstance(error, errors.InvalidSchemaName):
        return StorageError(
            f"{name} has no schema for our tables: {said}. Create the one in the role's "
            "search_path, or use a role that owns the database."
        )
    if isinstance(error, errors.DuplicateTable | errors.WrongObjectType):
        return StorageError(
            f"Another program uses one of our names in {name}: {said}. Choose another with --db."
        )
    if isinstance(error, psycopg.OperationalError):  # such as a full disk
        return StorageInterrupted(
            f"{name} cannot go on: {said}. Everything saved so far is kept. See to the server, "
            "then run the same command again."
        )
    return None


def away(name: str, cause: str) -> DatabaseAway:
    return DatabaseAway(f"Cannot reach {name}: {cause}. Check the server and the network.")


def gist(error: BaseException) -> str:
    return " ".join(str(error).partition("\n")[0].split()).rpartition("failed: ")[2]
