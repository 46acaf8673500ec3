"""The errors that end a command, and the exit codes."""

from enum import IntEnum


class ExitCode(IntEnum):
    """A run that a signal stopped exits with 128 plus the signal's number instead."""

    OK = 0
    SOME_FAILED = 1
    BAD_INPUT = 2
    STOPPED = 3


class ScrapeError(Exception):
    """The base of every error that this package raises."""


class InputError(ScrapeError):
    """Bad usage, settings or input. The message names the cause and the cure."""


class RunStopped(ScrapeError):
    """Going on would be useless or impolite. The work is kept, and the message says why."""


class StorageError(ScrapeError):
    """Stored data cannot be used as it is; the user has to act first."""


class StorageInterrupted(StorageError):
    """Work has to stop for now, and the same command carries on once the cause is gone."""


class ReadOnly(StorageError):
    """The file or its folder may not be written to."""


class DiskFailure(StorageInterrupted):
    """The disk is full, or did not do as it was asked."""


class TooManyConnections(StorageInterrupted):
    """The server allows no more connections. Waiting does not help, since ours have filled it."""


class LockBusy(StorageInterrupted):
    """Another process kept a lock for longer than the caller would wait."""


class DatabaseBusy(LockBusy):
    """SQLite's own lock was taken, by a program that ignores ours or for a moment at start-up."""


class DatabaseAway(StorageInterrupted):
    """The server cannot be reached. A commit that was on its way may or may not have landed."""


def exit_code_of(error: ScrapeError) -> ExitCode:
    can_resume = isinstance(error, RunStopped | StorageInterrupted)
    return ExitCode.STOPPED if can_resume else ExitCode.BAD_INPUT


def how_to_install(package: str) -> str:
    return (
        f'Run: pip install "{package}". If pipx installed scrape-yp, run: pipx inject scrape-yp '
        f'"{package}". If uv did, install it again with: --with "{package}"'
    )
