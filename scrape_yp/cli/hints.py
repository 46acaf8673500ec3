"""What a command tells the user to do next."""

from scrape_yp.cli.invocation import command_line, program_name
from scrape_yp.db.census import Census
from scrape_yp.db.records import GIVEN_UP, Outcome

_LASTING = (Outcome.INVALID_LOCATION, Outcome.NOT_FOUND, Outcome.DISALLOWED)


def next_steps(census: Census, *, carry_on: str | None, offer_export: bool) -> list[str]:
    """The closing lines of a report. `carry_on` is what to do if there is work left."""
    failed = [outcome for outcome in census.outcomes if outcome.status in GIVEN_UP]
    steps = {}
    if carry_on and census.targets.unfinished:
        steps["To carry on:"] = carry_on
    if any(outcome not in _LASTING for outcome in failed):
        steps["To try the failed ones again:"] = command_line("reset-failed")
    if flags := " ".join(f"--outcome {outcome}" for outcome in failed if outcome in _LASTING):
        steps["To drop those that cannot work:"] = command_line(f"remove {flags}")
    if offer_export:
        steps["To get the list:"] = command_line("export leads.xlsx")
    width = max(map(len, steps), default=0)
    return ["", *(f"{purpose:{width}}  {step}" for purpose, step in steps.items())] if steps else []


def how_to_start() -> str:
    add = command_line('-c plumbers -l "Austin, TX" -o leads.xlsx')
    return f"Name what to look for:\n  {add}\nor try it on made-up data:\n  {program_name()} demo"
