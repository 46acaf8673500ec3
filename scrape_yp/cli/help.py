"""The help of the commands that have many options: under headings, the most needed first."""

import click

from scrape_yp.leads.flags import MORE, PLACES, WHICH

FIRST = "To start with"
_REST = "Settings that are seldom needed"
# By each option's long name. One that is not here follows these, under its own heading or _REST.
_HEADINGS = {
    FIRST: "category near miles emails output",
    PLACES: "source location county state",
    MORE: "",
    WHICH: "",
    "The file": "for columns left-out format plain deliver",
    "The run": "job workers rate only all dry-run quiet notify data-dir db config preset help",
    _REST: "",
}


class HeadedOption(click.Option):
    heading: str


class Grouped(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, rows in self.sections(ctx).items():
            with formatter.section(heading):
                formatter.write_dl(rows, col_max=24)

    def sections(self, ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
        rows = {
            max(option.opts, key=len).removeprefix("--"): (getattr(option, "heading", _REST), row)
            for option in self.get_params(ctx)
            if isinstance(option, click.Option) and (row := option.get_help_record(ctx))
        }
        sections = {
            heading: [rows.pop(name)[1] for name in names.split() if name in rows]
            for heading, names in _HEADINGS.items()
        }
        for heading, row in rows.values():
            sections[heading].append(row)
        return {heading: held for heading, held in sections.items() if held}
