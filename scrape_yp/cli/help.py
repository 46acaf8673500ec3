"""The help of the commands that have many options: under headings, the most needed first."""

import click

FIRST = "To start with"
# By each option's long name. One that is not here goes under _REST.
_HEADINGS = {
    FIRST: "category near miles emails output",
    "Other places": """
        location county state all-towns min-population targets encoding url to-the-end max-pages
    """,
    "More about each business": "websites details refresh older-than",
    "Which businesses": """
        limit has-email has-phone has-contact has-website no-website website-is located-in
        min-years min-rating min-reviews no-chains exclude new-since changed-since new changed
        gone not-gone include-gone merge unique-by
    """,
    "The file": "for columns format plain",
    "The run": "job workers rate only all dry-run quiet notify data-dir db config preset help",
}
_REST = "Settings that are seldom needed"


class Grouped(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, rows in self.sections(ctx).items():
            with formatter.section(heading):
                formatter.write_dl(rows, col_max=24)

    def sections(self, ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
        rows = {
            max(option.opts, key=len).removeprefix("--"): row
            for option in self.get_params(ctx)
            if isinstance(option, click.Option) and (row := option.get_help_record(ctx))
        }
        sections = {
            heading: [rows.pop(name) for name in names.split() if name in rows]
            for heading, names in _HEADINGS.items()
        }
        return {name: held for name, held in (sections | {_REST: [*rows.values()]}).items() if held}
