import click

from scrape_yp.app import opt_outs
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import WHERE, with_settings
from scrape_yp.errors import InputError
from scrape_yp.words import counted


@click.command("opt-out")
@with_settings(*WHERE)
@click.argument("given", nargs=-1, metavar="[FILE_OR_CONTACT]...")
@click.option("--list", "show", is_flag=True, help="Show the lists of opt-outs that are stored.")
@click.option(
    "--remove",
    metavar="NAME_OR_CONTACT",
    multiple=True,
    help="Undo the opt-out of one contact, or of all that came from this file. Repeatable.",
)
def command(
    workspace: Workspace, given: tuple[str, ...], show: bool, remove: tuple[str, ...]
) -> None:
    """Keep businesses that opted out off every list, for good.

    Give phone numbers, e-mail addresses or websites, or CSV, XLSX or text files that hold some.

    \b
    Example:
      scrape-yp opt-out unsubscribed.csv joe@joes.example "(512) 555-0142"
    """
    if bool(given) + show + bool(remove) > 1:
        raise InputError("Give contacts, --list or --remove, and only one of those at a time.")
    if remove:
        terminal.echo(opt_outs.remove(workspace, remove))
    elif show:
        lines = [line for each in opt_outs.lists(workspace) for line in _lines(each)]
        terminal.echo(lines or ["No contact has opted out."])
    else:
        done = opt_outs.add(workspace, given)
        terminal.echo(done.lines)
        terminal.echo(done.warnings, err=True)


def _lines(stored: opt_outs.OptOutList) -> list[str]:
    more = stored.contacts - len(stored.first)
    return [
        f"{stored.name}: {counted(stored.contacts, 'contact')}",
        *(f"  {contact}" for contact in stored.first),
        *([f"  and {more:,} more"] if more else []),
    ]
