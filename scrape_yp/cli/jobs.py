import json
from collections.abc import Iterator
from dataclasses import asdict

import click

from scrape_yp.app import jobs
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import WHERE, with_settings
from scrape_yp.errors import InputError
from scrape_yp.report import hints
from scrape_yp.words import counted

_HEADINGS = (
    "Job", "State", "Last read", "Leads", "With e-mail", "New", "Changed", "Gone", "Delivered",
    "To deliver",
)  # fmt: skip
_LATEST = 5  # how many of each job's deliveries are shown. The JSON has them all


@click.command("jobs")
@click.option("--json", "as_json", is_flag=True, help="Print the jobs as JSON, for scripts.")
@click.option("--rename", nargs=2, metavar="OLD NEW", help="Give a job another name.")
@click.option("--delete", metavar="NAME", help="Forget a job. The businesses that it found stay.")
@with_settings(*WHERE)
def command(
    workspace: Workspace, as_json: bool, rename: tuple[str, str] | None, delete: str | None
) -> None:
    """List your jobs and deliveries, or rename or delete a job.

    New, Changed and Gone compare a job's latest reading with the one before.

    \b
    Examples:
      scrape-yp jobs
      scrape-yp jobs --rename "roofers in Waco, TX" acme
    """
    if rename and delete is not None:
        raise InputError("Give --rename or --delete, and not both.")
    if rename:
        terminal.echo([f'The job is now called "{jobs.rename(workspace, *rename)}".'])
    elif delete is not None:
        forgotten = counted(count := jobs.delete(workspace, delete), "delivery", "deliveries")
        record = f", with the record of its {forgotten}" if count else ""
        terminal.echo([f"The job is deleted{record}. The businesses that it found stay."])
    elif as_json:
        click.echo(json.dumps(list(map(asdict, jobs.statuses(workspace))), indent=2))
    elif every := list(jobs.statuses(workspace)):
        terminal.echo(_table([_HEADINGS, *map(_row, every)]))
        terminal.echo(line for job in every for line in _deliveries(job))
    else:
        terminal.echo([f"There are no jobs yet. {hints.how_to_start(workspace.spell)}"])


def _row(job: jobs.JobStatus) -> tuple[str, ...]:
    delivered = sum(each.leads for each in job.deliveries)
    counts = job.leads, job.with_email, job.new, job.changed, job.gone, delivered, job.undelivered
    shown = ("?" if count is None else f"{count:,}" for count in counts)
    return job.name, job.state, (job.last_read or "never")[:10], *shown


def _deliveries(job: jobs.JobStatus) -> Iterator[str]:
    if job.deliveries:
        which = "The latest deliveries" if len(job.deliveries) > _LATEST else "Deliveries"
        yield f"\n{which} of {job.name}:"
    for each in job.deliveries[-_LATEST:]:
        when = each.written_at[:10] if each.written_at else "interrupted"
        yield f"  {each.number}  {when}  {counted(each.leads, 'lead')}  {each.file}"


def _table(rows: list[tuple[str, ...]]) -> list[str]:
    """The three columns of text are aligned left, and the numbers right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    formats = [f"{'<' if number < 3 else '>'}{width}" for number, width in enumerate(widths)]
    return ["  ".join(map(format, row, formats)) for row in rows]
