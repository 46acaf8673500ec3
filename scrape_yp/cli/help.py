"""The help of the commands that have many options: under headings, the most needed first."""

import click

from scrape_yp.leads.flags import MORE, PLACES, WHICH

FIRST = "To start with"
_RARE = "Settings that are seldom needed"
_SHOW_ALL = "scrape_yp.help_all"  # a key in the context's `meta`
# The options under each heading, by long name. Any other comes after these, under the heading
# that it declares or else under _RARE.
_HEADINGS = {
    FIRST: "category near miles emails output",
    PLACES: "source location county state",
    MORE: "",
    WHICH: "",
    "The file": "for columns left-out format plain deliver",
    "The run": (
        "job workers rate only all outcome dry-run quiet notify data-dir db config preset help"
    ),
    _RARE: "",
}


class HeadedOption(click.Option):
    heading: str


def _show_all(ctx: click.Context, _: click.Parameter, is_given: bool) -> None:
    if is_given:
        ctx.meta[_SHOW_ALL] = True
        click.echo(ctx.get_help())
        ctx.exit()


_HELP_ALL = click.Option(
    ["--help-all"], is_flag=True, is_eager=True, expose_value=False, hidden=True, callback=_show_all
)


class Grouped(click.Command):
    """A command whose --help has headings, and leaves the rare settings to --help-all."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*super().get_params(ctx), _HELP_ALL]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = self.sections(ctx)
        rare = None if ctx.meta.get(_SHOW_ALL) else sections.pop(_RARE, None)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows, col_max=24)
        if rare:
            formatter.write_paragraph()
            formatter.write_text("To see the settings that are seldom needed too, use --help-all.")

    def sections(self, ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
        rows = {
            max(option.opts, key=len).removeprefix("--"): (getattr(option, "heading", _RARE), row)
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
