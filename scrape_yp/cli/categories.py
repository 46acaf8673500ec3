import click

from scrape_yp.app import queueing
from scrape_yp.app.workspace import Workspace
from scrape_yp.cli import terminal
from scrape_yp.cli.options import WHERE, with_settings


@click.command("categories")
@with_settings(*WHERE)
@click.argument("word", nargs=-1)
def command(workspace: Workspace, word: tuple[str, ...]) -> None:
    """Look up what a trade is called, to give that name to -c.

    It sends no request. The names for Yellow Pages come from a built-in list and from the
    businesses that you have found so far, whose number is shown. Overture's names follow.

    \b
    Example:
      scrape-yp categories roof
    """
    found = queueing.categories(workspace, " ".join(word))
    terminal.echo(f"{name}\t{count:,}" if count else name for name, count in found)
    if of_overture := queueing.overture_categories(" ".join(word)):
        terminal.echo(["", "With --source overture:", *(f"  {name}" for name in of_overture)])
    if not found:
        advice = "No category that we know is like that. The site takes any word: try it with -c."
        terminal.echo([advice], err=True)
