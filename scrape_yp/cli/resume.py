import time
from dataclasses import asdict, replace

import click
from msgspec import structs

from scrape_yp.cli import crawling, session, terminal
from scrape_yp.cli.filter_options import with_filter
from scrape_yp.cli.invocation import command_line
from scrape_yp.cli.options import EVERYTHING, chosen_settings, output_option, with_settings
from scrape_yp.db import runs, targets
from scrape_yp.errors import InputError
from scrape_yp.leads.filters import Filter
from scrape_yp.settings import Settings
from scrape_yp.settings.recipe import Recipe


@click.command("resume")
@terminal.unattended
@with_settings(*EVERYTHING)
@with_filter
@output_option
@terminal.quiet_option
def command(settings: Settings, only: Filter, outputs: tuple[str, ...], quiet: bool) -> int:
    """Run the last crawl again, with its settings, filters and output files.

    Flags and the environment override them. Passwords are not stored: give them again.

    \b
    Example:
      scrape-yp resume --rate 5
    """
    with session.open_existing(settings) as database:
        run = runs.last(database)
        if run is None:
            raise InputError(
                f"No crawl is recorded in {database.name}. Start one, with its settings: "
                f"{command_line('crawl')}"
            )
        paths = runs.named_paths(database, run.id)
        named = None if paths is None else targets.find(database, paths)
    earlier = Recipe.decode(run.recipe)
    given = {name: v for name, v in asdict(only).items() if v != getattr(Filter(), name)}
    recipe = structs.replace(
        earlier,
        choices=earlier.choices_under(chosen_settings()),
        outputs=outputs or earlier.outputs,
        only=replace(earlier.only, **given),
    )
    if given and not recipe.outputs:
        raise InputError("These filters choose what is exported. Give -o FILE too.")
    started = time.strftime("%Y-%m-%d %H:%M", time.localtime(run.started_at))
    files = f", for {', '.join(recipe.outputs)}" if recipe.outputs else ""
    terminal.chat([f"Resuming the crawl of {started}{files}."])
    if not recipe.is_demo:
        return crawling.resume(recipe, named)
    from scrape_yp.practice import demo

    with demo.staged_again(settings) as choices:
        return crawling.resume(structs.replace(recipe, choices=choices), named)
