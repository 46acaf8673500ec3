"""The top of the command line: choosing the command, and turning errors into exit codes."""

import errno
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from scrape_yp import __version__
from scrape_yp.cli import exit_on_signals
from scrape_yp.cli.help import FIRST, Grouped
from scrape_yp.cli.program_name import program_name
from scrape_yp.cli.terminal import without_controls
from scrape_yp.errors import ExitCode, ScrapeError, exit_code_of
from scrape_yp.system import cycle_collector, native
from scrape_yp.words import redacted

_GROUPS = {
    "Everyday commands": ("crawl", "dashboard", "resume", "progress", "export", "jobs"),
    "Before your first list": ("demo", "check", "categories"),
    "Lists for clients, and lists of your own": ("rerun", "deliver", "opt-out", "enrich"),
    "Changing the work that is waiting": ("add", "remove", "reset-failed"),
    "Looking after your data": ("backup", "restore", "copy"),
    "For operators and programmers": ("journal", "parse", "drill"),
}
COMMANDS = tuple(name for names in _GROUPS.values() for name in names)
_OWN_OPTIONS = ("-h", "--help", "--version")


class _Program(click.Group):
    """Imports only the command that is run, and runs `crawl` if none is named."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(
            f"scrape_yp.cli.{cmd_name.replace('-', '_')}"
        ).command
        return command

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        crawl = self.get_command(ctx, "crawl")
        assert isinstance(crawl, Grouped)
        with formatter.section(f"{FIRST} (`crawl --help` has the rest)"):
            formatter.write_dl(crawl.sections(ctx)[FIRST])
        self.format_commands(ctx, formatter)
        click.Command.format_options(self, ctx, formatter)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """A summary that is too long for its line is wrapped, where click would cut it off."""
        width = max(map(len, COMMANDS))
        for heading, names in _GROUPS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(heading):
                formatter.write_dl(
                    [
                        (name.ljust(width), command.get_short_help_str(sys.maxsize))
                        for name, command in commands.items()
                        if command
                    ]
                )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and (args[0] in _OWN_OPTIONS or not args[0].startswith("-")):
            return super().parse_args(ctx, args)
        crawl = self.get_command(ctx, "crawl")
        assert crawl is not None
        switches = {name for p in crawl.params if getattr(p, "is_flag", False) for name in p.opts}
        position = 0  # settings may come before the command: `--data-dir x progress`
        while position < len(args) and args[position].startswith("--"):
            position += 1 if "=" in args[position] or args[position] in switches else 2
        rest = list(args)
        named = position < len(args) and args[position] in COMMANDS
        return super().parse_args(ctx, [rest.pop(position) if named else "crawl", *rest])


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="scrape-yp")
def program() -> None:
    """Make lists of US businesses, with phone numbers and e-mail addresses.

    They come from Yellow Pages or from Overture's open data. You can stop at any time, and nothing
    is lost. With no command, it runs crawl. Each command has a --help of its own.

    \b
    Try it on made-up businesses, and then make a real list:
      scrape-yp demo
      scrape-yp -c roofers --near "Dallas, TX" --miles 30 --emails -o leads.xlsx
    """
    cycle_collector.resume()  # the command is imported, and about to run
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _raise_signalled)


class _Signalled(BaseException):
    def __init__(self, number: int) -> None:
        self.number = number


def _raise_signalled(number: int, _: object) -> NoReturn:
    raise _Signalled(number)


def run(args: Sequence[str] | None) -> NoReturn:
    _prepare_streams()
    code, complaint = _outcome(args)
    exit_on_signals()
    with suppress(OSError):
        click.echo(without_controls(redacted(complaint)), err=True, nl=False)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and then change the exit code
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    cycle_collector.resume()
    sys.exit(code)


def _outcome(args: Sequence[str] | None) -> tuple[int, str]:
    try:
        # By default on Windows, click takes a * or a % in any value for a pattern or a variable.
        code = program.main(args, program_name(), standalone_mode=False, windows_expand_args=False)
        return code or 0, ""
    except click.ClickException as error:
        shown = io.StringIO()
        error.show(shown)
        return error.exit_code, shown.getvalue()
    except ScrapeError as error:
        return exit_code_of(error), f"Error: {error}\n"
    except OSError as error:
        if native.is_broken_pipe(error):
            return 1, ""  # click also exits with 1 on a broken pipe
        if error.errno not in (errno.ENOSPC, errno.EIO):
            raise
        return ExitCode.STOPPED, f"Error: Cannot write the output: {error.strerror}.\n"
    except _Signalled as stop:
        return 128 + stop.number, "".join(f"{note}\n" for note in getattr(stop, "__notes__", ()))


def _prepare_streams() -> None:
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # if left closed, our next file would get its descriptor
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), "r+"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else native.PIPE_ENCODING
            stream.reconfigure(encoding=encoding, errors="backslashreplace")  # if it is not UTF-8
