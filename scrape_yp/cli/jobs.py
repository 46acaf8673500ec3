import json
from dataclasses import asdict

import click

from scrape_yp.app import jobs
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import WHERE, with_settings
from scrape_yp.errors import InputError
from scrape_yp.report import hints

_HEADINGS = ("Job", "State", "Last read", "Leads", "With e-mail", "New", "Changed", "Gone")


@click.command("jobs")
@click.option("--json", "as_json", is_flag=True, help="For scripts.")
@click.option("--rename", nargs=2, metavar="OLD NEW", help="Give a job another name.")
@click.option("--delete", metavar="NAME", help="Forget a job. The businesses that it found stay.")
@with_settings(*WHERE)
def command(
    workspace: Workspace, as_json: bool, rename: tuple[str, str] | None, delete: str | None
) -> None:
    """List the jobs, or rename or delete one.

    \b
    Example:
      scrape-yp jobs --rename "roofers in Waco, TX" acme
    """
    if rename and delete is not None:
        raise InputError("Give --rename or --delete, and not both.")
    if rename:
        terminal.echo([f'The job is now called "{jobs.rename(workspace, *rename)}".'])
    elif delete is not None:
        jobs.delete(workspace, delete)
        terminal.echo(["The job is deleted. The businesses that it found stay."])
    elif as_json:
        click.echo(json.dumps(list(map(asdict, jobs.statuses(workspace))), indent=2))
    elif rows := list(map(_row, jobs.statuses(workspace))):
        terminal.echo(_table([_HEADINGS, *rows]))
    else:
        terminal.echo([f"There are no jobs yet. {hints.how_to_start(workspace.spell)}"])


def _row(job: jobs.JobStatus) -> tuple[str, ...]:
    counts = (job.leads, job.with_email, job.new, job.changed, job.gone)
    shown = ("?" if count is None else f"{count:,}" for count in counts)
    return job.name, job.state, (job.last_read or "never")[:10], *shown


def _table(rows: list[tuple[str, ...]]) -> list[str]:
    """Words to the left of their columns, and numbers to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    formats = [f"{'<' if number < 3 else '>'}{width}" for number, width in enumerate(widths)]
    return ["  ".join(map(format, row, formats)) for row in rows]
