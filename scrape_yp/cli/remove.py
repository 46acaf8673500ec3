import click

from scrape_yp.cli import session
from scrape_yp.cli.options import WHERE, outcome_option, with_settings
from scrape_yp.cli.target_options import with_targets
from scrape_yp.db import details, overview, targets
from scrape_yp.db.connection import Database
from scrape_yp.db.records import Kind
from scrape_yp.errors import InputError
from scrape_yp.settings import Settings
from scrape_yp.targets.job import Job
from scrape_yp.words import counted


@click.command("remove")
@with_settings(*WHERE)
@with_targets
@click.option("--all", "everything", is_flag=True, help="Every target that is not done.")
@outcome_option
def command(settings: Settings, job: Job, everything: bool, outcomes: tuple[str, ...]) -> None:
    """Drop targets that are waiting, running or failed. The businesses stay, in every export.

    A search takes its businesses' unfetched pages with it. With --details, only those are dropped.

    \b
    Example:
      scrape-yp remove -c plumbers -l "Waco, TX"
    """
    if (everything and (job.searches or outcomes)) or not (
        everything or outcomes or job.searches or job.details
    ):
        raise InputError("Name the targets to remove, as for add, or give --outcome, or --all.")
    with session.open_existing(settings) as database:
        removed = _remove_failed(database, job, outcomes) if outcomes else _remove(database, job)
    click.echo(f"Removed {counted(removed, 'target')}. The businesses found so far stay.")
    if job.searches and not (removed or outcomes):
        click.echo("Those named had finished already, or had never been added.")


def _remove_failed(database: Database, job: Job, outcomes: tuple[str, ...]) -> int:
    failed = overview.members(database, overview.Group.GIVEN_UP, job.named(database))
    kinds = [Kind.DETAIL] if job.details else list(Kind)
    ids = [target.id for target in failed if target.outcome in outcomes and target.kind in kinds]
    return targets.remove(database, ids)


def _remove(database: Database, job: Job) -> int:
    named = job.named(database)
    pages = details.drop(database, named)
    if job.details:
        return pages
    ids = targets.all_search_ids(database) if named is None else named
    return pages + targets.remove(database, ids)
