import shutil
import tempfile
import time
from pathlib import Path

import click

from scrape_yp.app.workspace import Workspace
from scrape_yp.cli.options import with_settings
from scrape_yp.errors import ExitCode, InputError
from scrape_yp.practice.drill.audit import audit
from scrape_yp.practice.drill.chaos import Record
from scrape_yp.practice.drill.fleet import PRIVATE, run_fleet
from scrape_yp.practice.drill.solo import run_solo
from scrape_yp.practice.drill.stage import Drill
from scrape_yp.targets.request import Request
from scrape_yp.words import counted, duration


@click.command("drill")
@click.option(
    "--kills", type=click.IntRange(1, 10_000), default=15, show_default=True, metavar="N",
    help="Go on until this many processes have been killed with kill -9.",
)  # fmt: skip
@click.option(
    "--seed",
    type=int,
    default=1,
    show_default=True,
    help="The same seed gives the same order of faults.",
)
@click.option("--details", is_flag=True, help="Crawl each business's own page too.")
@click.option("--emails", is_flag=True, help="Visit made-up websites too, as crawl --emails does.")
@click.option("--area", is_flag=True, help="Crawl a radius, as crawl --near does. Not with --db.")
@click.option(
    "--overture", is_flag=True, help="Read a made-up Overture too. Not with --db or --area."
)
@with_settings("workers", "transport")
def command(
    workspace: Workspace,
    kills: int,
    seed: int,
    details: bool,
    emails: bool,
    area: bool,
    overture: bool,
) -> int:
    """Kill and freeze a real crawl of made-up data, then check that nothing was lost.

    It works in a scratch folder, never uses the internet, and exits with 1 if any check fails.

    With --db, three supervisors share a scratch database on that PostgreSQL server. With
    --db private it starts a server of its own, and crashes that too.

    \b
    Example:
      scrape-yp drill --kills 100 --seed 7
    """

    server = click.get_current_context().params["db"]  # never from the environment or a file
    if server and server != PRIVATE and not workspace.settings.on_server:
        raise InputError(f"For a drill, --db is a postgresql:// address, or the word {PRIVATE}.")
    if server and area:
        raise InputError("The drill of an area runs on SQLite only. Drop --area, or --db.")
    if overture and (server or area):
        raise InputError("The drill with Overture crawls towns, on SQLite. Drop --area and --db.")

    told = {0}

    def tell(record: Record) -> None:
        if (tenth := min(record.kills * 10 // kills, 10)) not in told:
            told.add(tenth)
            click.echo(f"  {min(record.kills, kills):,} of {kills:,} kills", err=True)

    click.echo(f"Crawling a practice site through {counted(kills, 'kill')}, seed {seed}.", err=True)
    start, folder = time.monotonic(), Path(tempfile.mkdtemp(prefix="scrape-yp-drill-"))
    try:
        lookups = Request(details=details, emails=emails).lookups
        drill = Drill(workspace.settings, folder, kills, seed, lookups, area, overture)
        evidence = run_fleet(drill, server, tell) if server else run_solo(drill, tell)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    record, checks = evidence.record, audit(evidence)
    click.echo(
        f"\n{counted(len(evidence.truth), 'business', 'businesses')} on "
        f"{counted(evidence.true_pages, 'page')} in {duration(time.monotonic() - start)}, through "
        f"{counted(record.kills, 'kill')} ({counted(record.workers_killed, 'worker')} and "
        f"{counted(record.deliveries_killed, 'delivery', 'deliveries')} died), "
        f"{counted(len(record.thaws), 'freeze')}, {counted(record.faults, 'site fault')}, "
        f"{counted(record.empty_pages, 'passing empty page')} and "
        f"{counted(record.pages_without_pager, 'page')} without a pager.\n"
    )
    if record.events:
        click.echo(f"Meanwhile {'; '.join(record.events)}.\n")
    click.echo(f"{'Check':30}{'Found':31}Allowed")
    for check in checks:
        verdict = "ok" if check.passed else "BREACH"
        click.echo(f"{check.name:30}{check.found:31}{check.allowed:13}{verdict}")
    if all(check.passed for check in checks):
        shutil.rmtree(folder, ignore_errors=True)
        click.echo("\nPassed.")
        return ExitCode.OK
    click.echo(f"\nFailed. The logs and output are kept in {folder}.")
    return ExitCode.SOME_FAILED
