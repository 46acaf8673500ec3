import collections
import json
import time
from collections.abc import Iterator

import click

from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import with_settings
from scrape_yp.report.journal_reader import Entry, JournalReader, as_text, matches, parse
from scrape_yp.worker.files import JOURNAL
from scrape_yp.worker.journal import Event

_FOLLOW_EVERY = 0.25


@click.command("journal")
@click.option(
    "--worker",
    default="",
    metavar="ID",
    help="Show only this worker's events. Give w1, w1-3fa9c0, or a process id.",
)
@click.option(
    "--event", "events", type=click.Choice([event.value for event in Event]), multiple=True,
    help="Show only events of this kind. Repeatable.",
)  # fmt: skip
@click.option(
    "--target",
    default="",
    metavar="TEXT",
    help="Show only events of the searches and pages whose URL path has this text in it.",
)
@click.option(
    "-n", "--tail", type=click.IntRange(0, 10**9), metavar="N", help="Show only the last N events."
)
@click.option("-f", "--follow", is_flag=True, help="Go on printing new events, until Ctrl-C.")
@click.option("--last", is_flag=True, help="Show only each worker's last event.")
@click.option("--json", "as_json", is_flag=True, help="Print each event as one line of JSON.")
@with_settings("data_dir")
def command(
    workspace: Workspace, worker: str, events: tuple[str, ...], target: str, tail: int | None,
    follow: bool, last: bool, as_json: bool,
) -> None:  # fmt: skip
    """Show the log of what each worker process did, oldest first.

    \b
    Example:
      scrape-yp journal --event target_error --follow
    """
    folder = JOURNAL.path(workspace.settings)
    reader = JournalReader(folder)
    show = json.dumps if as_json else as_text

    def new_entries() -> Iterator[Entry]:
        entries = filter(None, map(parse, reader.new_lines()))
        return (entry for entry in entries if matches(entry, worker, events, target))

    if not folder.is_dir():
        click.echo(f"No worker has written to {folder} yet.", err=True)
    so_far = {str(e["worker"]): e for e in new_entries()}.values() if last else new_entries()
    terminal.echo(map(show, so_far if tail is None else collections.deque(so_far, tail)))
    while follow:
        time.sleep(_FOLLOW_EVERY)
        terminal.echo(map(show, new_entries()))
