import itertools
from dataclasses import replace

import click

from scrape_yp.app import crawl, export
from scrape_yp.app.workspace import Workspace, ignore
from scrape_yp.cli import display, terminal
from scrape_yp.cli.options import port_option, with_settings
from scrape_yp.cli.program_name import program_name
from scrape_yp.leads.company import SOURCE_NAMES
from scrape_yp.leads.filters import Filter
from scrape_yp.practice import demo
from scrape_yp.report.hints import speller_for
from scrape_yp.system import signals
from scrape_yp.targets.request import Request
from scrape_yp.targets.selection import Selection


@click.command("demo")
@terminal.unattended
@with_settings("workers", "data_dir", "transport")
@click.option(
    "--dashboard", is_flag=True, help="Show the demo in the dashboard, slowly enough to watch."
)
@port_option
def command(workspace: Workspace, dashboard: bool, port: int) -> int:
    """Try scrape-yp on made-up businesses, without the internet.

    It runs a whole job and writes its list, in the folder demo inside the data folder.

    \b
    Example:
      scrape-yp demo --dashboard
    """
    terminal.say(
        [
            "This demo reads two practice sources on this machine. Every business is made up.",
            "The site will fail a few times on purpose; watch the crawl get through.\n",
        ]
    )
    with demo.staged(workspace.settings, to_watch=dashboard) as (choices, request):
        settings = choices.settings()
        # The user's own db may be set in the environment, where it would win over the folder.
        db = str(settings.database) if workspace.settings.db else ""
        spell = speller_for(program_name(), {"data_dir": settings.data_dir, "db": db})
        practice = replace(workspace, choices=choices, spell=spell)
        if not dashboard:
            return _crawl(practice, request)
        from scrape_yp.dashboard.server import serving  # slow to import

        with serving(practice, port) as url:
            terminal.say([f"Watch it at {url}\n"])
            code = _crawl(practice, request)
            if code < 128:  # not stopped by a signal
                terminal.say([f"The dashboard stays at {url} until Ctrl-C."])
                signals.wait_for_one()
            return code


def _crawl(practice: Workspace, request: Request) -> int:
    files = [str(practice.settings.folder / f"made-up-leads.{end}") for end in ("xlsx", "csv")]
    result = crawl.crawl(
        practice,
        request,
        Filter(source=tuple(SOURCE_NAMES)),
        crawl.Output(files),
        display.watch,
        is_demo=True,
    )
    terminal.say(result.lines)
    mailable = Filter(mailable=True, merge=True)
    leads = export.leads(replace(practice, warn=ignore), Selection(), mailable)
    first = itertools.islice((lead for lead in leads if lead["contact_name"]), 3)
    lines = [f"  {lead['name']:34}{lead['contact_name']:20}{lead['email']}" for lead in first]
    terminal.say(["", "A few with an owner's name and an e-mail address:", *lines] if lines else [])
    terminal.say(["", f"The data is made up. For real data, start with: {program_name()} check"])
    return result.exit_code
