import click

from scrape_yp.cli import crawling, terminal
from scrape_yp.cli.filter_options import with_filter
from scrape_yp.cli.options import EVERYTHING, chosen_settings, output_option, with_settings
from scrape_yp.cli.target_options import narrowed, with_targets
from scrape_yp.errors import InputError
from scrape_yp.leads.filters import Filter
from scrape_yp.settings import Settings, user_path
from scrape_yp.settings.recipe import Recipe
from scrape_yp.targets.job import Job


@click.command("crawl")
@terminal.unattended
@with_settings(*EVERYTHING)
@with_filter
@with_targets
@output_option
@click.option("--only", "only_named", is_flag=True, help="Leave the rest of the queue for later.")
@terminal.quiet_option
def command(
    settings: Settings, job: Job, only: Filter, outputs: tuple[str, ...], only_named: bool,
    quiet: bool,
) -> int:  # fmt: skip
    """Add any targets given, then work the queue until it is empty. They go first.

    Stop it however you like. `resume`, or the same command, carries on where it stopped.

    \b
    Example:
      scrape-yp --workers 4 -c plumbers -l "Austin, TX" -o leads.xlsx
    """
    job = narrowed(job, only)
    if not outputs and only not in (Filter(), job.details):
        raise InputError("These filters choose what is exported. Give -o FILE too.")
    if only_named and not job.names_searches:
        raise InputError('--only needs searches to work on, as in: -c plumbers -l "Austin, TX"')
    inputs = {user_path(name).resolve() for name in click.get_current_context().params["targets"]}
    if any(user_path(output).resolve() in inputs for output in outputs):
        raise InputError("-o would replace the --targets file. Give the output another name.")
    recipe = Recipe(choices=chosen_settings(), outputs=outputs, only=only)
    return crawling.crawl(recipe, job, only_named=only_named)
