import click

from scrape_yp.cli import session
from scrape_yp.cli.filter_options import with_filter
from scrape_yp.cli.hints import how_to_start
from scrape_yp.cli.invocation import command_line
from scrape_yp.cli.options import WHERE, with_settings
from scrape_yp.cli.target_options import narrowed, with_targets
from scrape_yp.errors import InputError
from scrape_yp.leads.filters import Filter
from scrape_yp.report import estimate
from scrape_yp.settings import Settings
from scrape_yp.targets.job import Job, enqueue, preview


@click.command("add")
@with_settings(*WHERE, "rate")
@with_filter
@with_targets
@click.option("--dry-run", is_flag=True, help="Print each search's address, and add nothing.")
def command(settings: Settings, job: Job, only: Filter, dry_run: bool) -> None:
    """Add targets to the queue, also while a crawl runs. Twice is harmless.

    With no targets, --details and --refresh apply to what is stored already.

    \b
    Examples:
      scrape-yp add -c plumbers -c roofers --targets towns.xlsx
      scrape-yp add --details -c plumbers --no-website
    """
    job = narrowed(job, only)
    if only not in (Filter(), job.details):
        raise InputError(
            "Here, filters only narrow --details, and only --has-website, --no-website and "
            "--new-since can. Give the others to export."
        )
    if not job.searches and not (job.details or job.refresh):
        raise InputError(f"No targets were given. {how_to_start()}")
    if dry_run:
        _preview(settings, job)
        return
    with session.open_for(settings, job) as database:
        added = enqueue(database, job)
    session.echo(estimate.added_lines(settings, job, added))
    if added.new or added.reopened or added.details:
        click.echo(f"To start: {command_line('crawl')}")


def _preview(settings: Settings, job: Job) -> None:
    searches, pages = [search.path for search in job.searches], list[str]()
    if not searches:
        with session.open_existing(settings) as database:
            searches, pages = preview(database, job)
    click.echo("".join(f"{settings.url(path)}\n" for path in [*searches, *pages]), nl=False)
    if job.details and not job.searches:
        click.echo(f"That is {estimate.cost_of_details(settings, len(pages))}", err=True)
    session.echo(estimate.forecast(settings, job, len(searches)), err=True)
