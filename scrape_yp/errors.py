"""The errors that end a command, and the exit codes."""

from enum import IntEnum

from scrape_yp.db.errors import StorageInterrupted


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


def exit_code_of(error: Exception) -> ExitCode:
    """For a `ScrapeError` or a `StorageError`."""
    can_resume = isinstance(error, RunStopped | StorageInterrupted)
    return ExitCode.STOPPED if can_resume else ExitCode.BAD_INPUT
