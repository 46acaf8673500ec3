"""What a command tells the user to do next."""

import itertools
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from os.path import lexists
from pathlib import Path

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import jobs, runs
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.records import GIVEN_UP, Outcome
from scrape_yp.db.reports import overview
from scrape_yp.db.reports.census import Census
from scrape_yp.option_names import as_in, flag_of, option, phrase
from scrape_yp.settings.layers import FIELDS, PATHS
from scrape_yp.settings.recipe import Recipe, is_secret
from scrape_yp.system import native
from scrape_yp.targets.definition import Definition
from scrape_yp.words import redacted, slug

Speller = Callable[[str], str]  # from a command's arguments to the line that the user can paste

_WHERE = ("base_url", "overture_url", "config", *PATHS)
_LASTING = (Outcome.INVALID_LOCATION, Outcome.NOT_FOUND, Outcome.DISALLOWED)


def speller_for(program: str, given: Mapping[str, object]) -> Speller:
    """A `Speller` that adds the `given` settings which say where the site and the data are."""
    where = _as_flags(given, _WHERE)
    return lambda arguments: " ".join([program, arguments, *where])


def crawl_with(spell: Speller, given: Mapping[str, object], job: JobRecord | None) -> list[str]:
    """The lines that end `add`. It stores no settings, so the crawl needs the `given` again."""
    names = [name for name in ("preset", *FIELDS) if given.get(name) and name not in _WHERE]
    secret = [name for name in names if is_secret(name, given[name])]
    flags = _as_flags(given, (name for name in names if name not in secret))
    return [
        f"To start: {spell(' '.join([resume(job) if job else 'crawl', *flags]))}",
        *(f"Give it {flag_of(name)} too, which is secret and so is not shown." for name in secret),
    ]


def next_steps(
    database: Database,
    spell: Speller,
    census: Census,
    job: JobRecord | None,
    *,
    carry_on: str | None,
    offer_export: bool,
) -> list[str]:
    """The closing lines of a report. `carry_on` is what to do if the `job` has work left."""
    failed = [outcome for outcome in census.outcomes if outcome.status in GIVEN_UP]
    lasting = [outcome for outcome in failed if outcome in _LASTING]
    if Outcome.NOT_FOUND in lasting and overview.size(database, overview.Group.BROKEN_OFF):
        lasting.remove(Outcome.NOT_FOUND)
    steps = {}
    if carry_on and census.targets.unfinished:
        steps["To carry on:"] = spell(carry_on)
    if failed != lasting:
        steps["To try the failed ones again:"] = spell("reset-failed")
    if flags := " ".join(f"--outcome {outcome}" for outcome in lasting):
        steps["To drop those that cannot work:"] = spell(f"remove {flags}")
    if offer_export:
        file = _unused_name(Path(f"leads.{_ending(job)}"))
        if job:
            steps["To get this job's list:"] = spell(
                f"export {file} --job {native.quote(job.name)}"
            )
            steps["To send a client what is new:"] = spell(deliver(job))
        else:
            steps["To export every business:"] = spell(f"export {file}")
    width = max(map(len, steps), default=0)
    return ["", *(f"{purpose:{width}}  {step}" for purpose, step in steps.items())] if steps else []


def how_to_start(spell: Speller) -> str:
    add = spell('-c plumbers -l "Austin, TX" -o leads.xlsx')
    return (
        "If you made your lists in another folder, go to that folder first.\n"
        f"To start here, name what to look for:\n  {add}\n"
        f"or try it on made-up data:\n  {spell('demo')}"
    )


def a_search() -> str:
    return as_in(categories="plumbers", places="Austin, TX")


def how_to_look(spell: Speller, is_narrowed: bool, look_up: str) -> str:
    """How to look up more. A narrowed list gets no command, as that would cover every business."""
    again = f"repeat the search that found them, adding your filters and {option(look_up)}"
    return phrase(
        again if is_narrowed else f"run {spell(f'crawl {flag_of(look_up)}')}",
        page=f"edit the job, and choose {option(look_up)}",
    )


def resume(job: JobRecord | None, limit: int | None = None) -> str:
    """The `resume` command. It names the job, since another crawl may be the last by then."""
    words = ["resume", *([f"--limit {limit}"] if limit else [])]
    return " ".join([*words, native.quote(job.name)] if job else words)


def resume_to_a_new_file(job: JobRecord | None, limit: int, last: Path | None) -> str:
    file = native.quote(_unused_name(last) if last else "-")
    return f"{resume(job, limit)} -o {file}"


def deliver(job: JobRecord, file: str | None = None) -> str:
    return f"deliver {native.quote(job.name)} {native.quote(file or _delivery_name(job))}"


def rerun_and_deliver(job: JobRecord, file: str | None = None) -> str:
    return f"rerun {native.quote(job.name)} --deliver {native.quote(file or _delivery_name(job))}"


def job_needs_searches(spell: Speller, name: str) -> str:
    return (
        f"{option('job')} saves or replaces a whole job, so say what to look for too{a_search()}. "
        f"If that job is saved already, use {spell(f'resume {native.quote(name)}')}, or rerun."
    )


def command_that_carries_on(database: Database) -> str:
    """The command that works what is left, with the last crawl's settings if there was one."""
    if (run := runs.last(database)) is None:
        return "crawl"
    recipe = Recipe.decode(run.recipe)
    is_only = recipe.is_only or recipe.filters.limit
    is_done = is_only and run.job_id and not jobs.has_unfinished(database, run.job_id)
    return "resume --all" if is_done else "resume"


def _as_flags(given: Mapping[str, object], names: Iterable[str]) -> list[str]:
    return [
        f"{flag_of(name)} {native.quote(redacted(str(each)))}"
        for name in names
        if (value := given.get(name))
        for each in (value if isinstance(value, tuple) else [value])
    ]


def _delivery_name(job: JobRecord) -> str:
    stem = f"{slug(job.name)[:40] or 'leads'}-{date.today()}"
    return _unused_name(Path(f"{stem}.{_ending(job)}"), "-")


def _ending(job: JobRecord | None) -> str:
    """A workbook's, unless the job's layout cannot be one."""
    audience = Definition.of(job).layout.audience if job else None
    return audience.formats[0] if audience and "xlsx" not in audience.formats else "xlsx"


def _unused_name(first: Path, gap: str = "") -> str:
    """A name like `first` that no file has, so that a pasted hint replaces no list."""
    stem = first.stem if gap else re.sub(r"(?<=\D)\d\d?$", "", first.stem)
    others = (first.with_stem(f"{stem}{gap}{number}") for number in itertools.count(2))
    return str(next(name for name in itertools.chain([first], others) if not lexists(name)))
