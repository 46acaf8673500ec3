"""Adding e-mail addresses to a user's own list. It is a job that has visits and no searches."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from scrape_yp.app import export
from scrape_yp.app.email_check import EmailCheck
from scrape_yp.app.notifier import Notifier
from scrape_yp.app.prospects import HEADINGS, Findings
from scrape_yp.app.run import CrawlResult, ended_on_error
from scrape_yp.app.working import Watch, Work
from scrape_yp.app.workspace import Workspace
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.jobs import follow_ups, jobs, readings, runs
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.queue import targets
from scrape_yp.db.records import FollowUp, Scope, Source
from scrape_yp.db.reports import census
from scrape_yp.errors import ExitCode, InputError
from scrape_yp.fetch.transport import check_ca_bundle
from scrape_yp.leads.filters import Filter
from scrape_yp.option_names import file_name, option
from scrape_yp.report import hints
from scrape_yp.report.snapshot import seconds_to_visit
from scrape_yp.settings import user_path
from scrape_yp.settings.recipe import Recipe
from scrape_yp.sheets.enriched_file import check_destination, write_enriched
from scrape_yp.sheets.own_list import OwnList, read_own_list
from scrape_yp.targets import definition as definitions
from scrape_yp.targets.definition import Definition, OwnFile
from scrape_yp.targets.filter_flags import age_of
from scrape_yp.words import counted, duration, printable, tidy
from scrape_yp.worker.messages import Assignment

LATELY = "30d"


@dataclass(frozen=True, slots=True)
class Enrichment:
    file: str
    output: str
    website_column: str | None = None
    encoding: str | None = None
    contacts: bool = False
    check_emails: bool = False
    older_than: str | None = None  # a website last read longer ago than this is visited again

    @property
    def definition(self) -> Definition:
        asked = {FollowUp.CONTACTS: self.contacts, FollowUp.CHECK_EMAILS: self.check_emails}
        path = str(user_path(self.file).resolve())
        return Definition(
            lookups=(
                FollowUp.WEBSITES,
                *(lookup for lookup, is_asked in asked.items() if is_asked),
            ),
            own_file=OwnFile(path, self.website_column, self.encoding),
        )


def enrich(workspace: Workspace, asked: Enrichment, watch: Watch) -> CrawlResult:
    age = None if asked.older_than is None else age_of(asked.older_than)
    return _run(workspace, asked.definition, user_path(asked.output), age, watch)


def restart(
    workspace: Workspace, job: JobRecord, recipe: Recipe, age: float | None, watch: Watch
) -> CrawlResult:
    """For `resume` and `rerun`, which read the file as it is now."""
    has_more = recipe.filters != Filter() or recipe.columns or recipe.crm or recipe.left_out
    if has_more or len(recipe.outputs) != 1:
        raise InputError(
            f'"{job.name}" adds to a file of your own. Give one {option("output", "FILE")} for the '
            "copy. Do not add a filter, layout or delivery, as the copy keeps every row and column."
        )
    return _run(workspace, Definition.of(job), user_path(recipe.outputs[0]), age, watch)


def name_for_copy(path: Path) -> str:
    return f"{path.stem} with e-mails{'.xlsx' if path.suffix.lower() == '.xlsx' else '.csv'}"


def write_copy(workspace: Workspace, job: JobRecord, folder: Path) -> list[str]:
    """Write the enriched file from what is stored, with no visit. Returns what to tell the user."""
    definition = Definition.of(job)
    own = _read(workspace, definition)
    with workspace.open() as database:
        findings, out = Findings(database), folder / name_for_copy(own.path)
        write_enriched(own, out, HEADINGS, findings.cells_in_order(own))
    return list(findings.summary())


def _read(workspace: Workspace, definition: Definition) -> OwnList:
    if (file := definition.own_file) is None:
        raise InputError("That job has no file of your own.")
    return read_own_list(
        Path(file.path), website_column=file.website_column, encoding=file.encoding,
        note=workspace.note,
    )  # fmt: skip


def _run(
    workspace: Workspace, definition: Definition, out: Path, age: float | None, watch: Watch
) -> CrawlResult:
    with Notifier(workspace.settings.notify, workspace.warn) as notifier:
        check_ca_bundle()
        own = _read(workspace, definition)
        check_destination(own.path, out)
        with workspace.open(create=True) as database:
            export.refuse_delivered(database, [out])
            job = _queue(workspace, database, definition, own, age)
            scope = Scope(job.id, jobs.put_first(database, job.id))
            recipe = Recipe(choices=workspace.choices, outputs=(str(out.absolute()),), is_only=True)
            run_id = runs.begin(database, recipe.encode(), job.id)
            assignment = Assignment(run_id, scope, sources=(Source.WEBSITE,))
            with ended_on_error(database, run_id):
                work = Work(workspace, notifier, database, job, assignment)
                result = _work(work, own, out, watch)
            if result.exit_code == ExitCode.OK:
                readings.end(database, job.id)
            runs.end(database, run_id, result.exit_code, result.reason and printable(result.reason))
        notifier.send("stopped early" if result.exit_code else "finished", result.lines)
    return result


def _queue(
    workspace: Workspace, database: Database, definition: Definition, own: OwnList,
    age: float | None,
) -> JobRecord:  # fmt: skip
    """Save the job and queue its visits. Every start of the job calls this, which is harmless."""
    urls = Findings(database).websites_of(own)
    with database.write():
        job_id = _save(database, definition, own.path)
        dropped = jobs.keep_only_paths(database, job_id, urls)  # the file may have lost rows
        reading = readings.latest(database, job_id)
        if reading is None or reading.ended or age not in (None, reading.older_than):
            age = age_of(LATELY) if age is None else age
            readings.begin(database, job_id, is_refresh=False, older_than=age)
    reading, job = readings.latest(database, job_id), jobs.get(database, job_id)
    assert reading is not None
    assert job is not None
    people = FollowUp.CONTACTS in definition.lookups
    follow_ups.queue_own_list(database, job_id, urls, reading, people=people)
    targets.remove(database, jobs.unwanted(database, dropped))
    with database.write():
        jobs.update(database, job_id, is_queued=True)
    due = census.of_job(database, job_id).websites.unfinished
    workspace.note(f'The job is called "{job.name}".')
    workspace.note(" ".join(_plan(workspace, own, len(urls), due)))
    return job


def _save(database: Database, definition: Definition, path: Path) -> int:
    """Save the job of this file, replacing any earlier one. Call it inside a write transaction."""
    every, key = jobs.every(database), hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    old = next((job for job in every if job.key == key), None)
    name = old.name if old else definitions.unused_name(tidy(printable(path.name)) or "list", every)
    return jobs.save(
        database, old.id if old else None, [], (), name=name, key=key,
        definition=definition.encode(), follow_up_filter=Filter().encode(), page_limit=None,
    )  # fmt: skip


def _plan(workspace: Workspace, own: OwnList, websites: int, due: int) -> Iterator[str]:
    column = f'the column "{own.website_column}"'
    yield f"{file_name(own.path)} has {counted(websites, 'website')}, in {column}."
    if websites > due:
        yield f"{counted(websites - due, 'was', 'were')} read lately, and will not be asked again."
    if due:
        seconds = seconds_to_visit(due, workspace.settings.website_concurrency)
        yield f"Visiting {due:,} takes about {duration(seconds)}."


def _work(work: Work, own: OwnList, out: Path, watch: Watch) -> CrawlResult:
    workspace, database, job = work.workspace, work.database, work.job
    assert job is not None
    findings = Findings(database)
    check = None
    if FollowUp.CHECK_EMAILS in Definition.of(job).lookups:
        check = EmailCheck(workspace.settings, database, lambda: findings.emails_of(own))
    stop = work.do(watch, check)
    notes = write_enriched(own, out, HEADINGS, findings.cells_in_order(own))
    lines = [
        "\nStopped early, with the work kept." if stop else "\nFinished.",
        *findings.summary(),
        *(check.lines() if check else ()),
        f"\nWrote every row of {file_name(own.path)}, with what was found, to {file_name(out)}.",
        *notes,
        *([f"To carry on: {workspace.spell(hints.resume(job))}"] if stop else []),
    ]
    code, reason = (stop.exit_code, stop.reason) if stop else (ExitCode.OK, None)
    return CrawlResult(
        int(code), reason, lines, bool(code or notes or (check and check.is_dns_down))
    )
