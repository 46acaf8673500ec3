"""Giving a client each of a job's businesses once.

A file and a commit cannot be one step. So the file is first written whole under a hidden name, then
the delivery is recorded, the file is given its name, and the delivery is marked as written. A kill
before the record leaves nothing. After it, the next delivery finishes that one first.
"""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from scrape_yp.app import cover, export, jobs
from scrape_yp.app.export import Chosen, OutputFile
from scrape_yp.app.workspace import Workspace
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import one_of
from scrape_yp.db.jobs import deliveries, readings
from scrape_yp.db.jobs import jobs as stored_jobs
from scrape_yp.db.jobs.deliveries import DeliveryRecord
from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.lists import lead_queries
from scrape_yp.db.lists.choice import OPTED_OUT, choose
from scrape_yp.db.models import CompanyRow
from scrape_yp.db.reports.overview import Ids
from scrape_yp.errors import InputError, ScrapeError
from scrape_yp.export.audiences import CLIENT
from scrape_yp.export.cover import Cover
from scrape_yp.export.destination import Destination
from scrape_yp.leads.filters import Filter
from scrape_yp.option_names import file_name, option, phrase
from scrape_yp.report import hints
from scrape_yp.system import atomic_file
from scrape_yp.targets.definition import Definition
from scrape_yp.words import counted


@dataclass(slots=True)
class Delivered:
    leads: int = 0  # in the file that was asked for
    lines: list[str] = field(default_factory=list)  # what to tell the user
    needs_attention: bool = False


def deliver(
    workspace: Workspace,
    name: str,
    file: OutputFile,
    limit: int | None = None,
    again: int | None = None,
) -> Delivered:
    """Write the leads that the job has not delivered, or those of delivery number `again`."""
    if again is not None and (limit is not None or file.left_out):
        other = option("left_out" if limit is None else "limit")
        raise InputError(f"{option('again')} writes a whole delivery once more. Drop {other}.")
    with workspace.open() as database:
        job = jobs.find(workspace, database, name)
        with database.delivering():
            delivery = _Delivery(workspace, database, job, file)
            return delivery.next(limit) if again is None else delivery.again(again)


def file_of(workspace: Workspace, name: str, number: int) -> OutputFile:
    """The name and the layout that one of the job's deliveries had."""
    with workspace.open() as database:
        job = jobs.find(workspace, database, name)
        earlier = _numbered(job, deliveries.of_job(database, job.id), number)
    return OutputFile(str(earlier.path), columns=earlier.columns, crm=earlier.crm)


def check(workspace: Workspace, database: Database, job: JobRecord, file: OutputFile) -> None:
    """Raise now if this delivery would be refused, and not after the crawl that leads to it."""
    _Delivery(workspace, database, job, file)


class _Delivery:
    """One call of `deliver`. The constructor raises if the file cannot be used."""

    def __init__(
        self, workspace: Workspace, database: Database, job: JobRecord, file: OutputFile
    ) -> None:
        self._workspace, self._database, self._job = workspace, database, job
        self._earlier = deliveries.of_job(database, job.id)
        self._unfinished = next((d for d in self._earlier if d.written_at is None), None)
        file = file.for_job(job)
        if not (file.columns or file.crm) and file.destination().format == "xlsx":
            file = replace(file, crm=CLIENT)
        self._file, self._destination = file, file.destination()
        if (path := self._destination.path) is None:
            raise InputError("A delivery needs a file, so that it cannot be cut short. Name one.")
        self._path = path
        if os.path.lexists(path) and not self._is_of_the_unfinished():
            raise atomic_file.exists_already(path)

    def next(self, limit: int | None) -> Delivered:
        workspace, database, job = self._workspace, self._database, self._job
        filters = self._destination.layout.narrowed(jobs.undelivered(database, job))
        most = self._destination.layout.most_rows
        limit = limit or Definition.of(job).filters.limit
        filters = replace(filters, limit=min(filter(None, (limit, most)), default=None))
        left_out = export.left_out_file(self._file.left_out, [self._destination])
        export.take_lists(workspace, filters, left_out)
        export.refuse_delivered(database, [each.path for each in left_out])

        done, is_that_file = Delivered(), self._is_of_the_unfinished()
        if self._unfinished and self._finish(self._unfinished, done) and is_that_file:
            return done
        searches = jobs.searches_of(database, job)
        chosen = Chosen(searches, filters, choose(database, searches, filters))
        done.leads, number = len(chosen.choice.ids), len(self._earlier) + 1
        if done.leads:
            notes = self._write_new(chosen, number)
            leads = counted(done.leads, "lead")
            done.lines += [f"Delivery {number} of {self._name}: {leads}, in {self._shown}.", *notes]
            if with_email := lead_queries.count_with(database, chosen.choice, "email"):
                verbs = "of them has", "of them have"
                done.lines += [f"{counted(with_email, *verbs)} an e-mail address."]
        else:
            done.lines += [f"{self._name} has no new leads, so no file was written."]
        try:
            done.lines += export.account(workspace, database, chosen, left_out)
        except ScrapeError as error:  # the delivery stands, and must not seem to have failed
            done.lines += [f"Warning: the businesses that were left out were not written. {error}"]
            done.needs_attention = True
        done.lines += self._advice(limit, done.leads)
        return done

    def again(self, number: int) -> Delivered:
        earlier = _numbered(self._job, self._earlier, number)
        done = Delivered()
        if earlier.written_at is None:
            is_that_file = self._is_of_the_unfinished()
            if not self._finish(earlier, done) or is_that_file:
                return done
        chosen = self._once_more(earlier)
        notes = self._write(self._destination, chosen, number, lambda _: None)
        done.leads = len(chosen.choice.ids)
        leads = counted(done.leads, "lead")
        done.lines += [f"Delivery {number} of {self._name}, again: {leads}, in {self._shown}."]
        done.lines += [*notes, *_since_opted_out(chosen, "not in it")]
        if gone := len(chosen.choice.gone):
            done.lines += [f"{counted(gone, 'of them is', 'of them are')} no longer listed."]
        return done

    @property
    def _name(self) -> str:
        return f'"{self._job.name}"'

    @property
    def _asked_now(self) -> tuple[Ids, Filter]:
        return jobs.searches_of(self._database, self._job), Definition.of(self._job).filters

    @property
    def _shown(self) -> str:
        return file_name(self._path)

    def _is_of_the_unfinished(self) -> bool:
        """Whether the file that is asked for is that of a delivery that was killed."""
        earlier = self._unfinished
        if not (earlier and self._destination.is_at(earlier.path)):
            return False
        return not os.path.lexists(earlier.path) or _is_whole(earlier)

    def _write_new(self, chosen: Chosen, number: int) -> list[str]:
        database, recorded = self._database, list[int]()

        def record(draft: Path) -> None:
            recorded.append(
                deliveries.record(
                    database, self._path, chosen.choice.listing_ids, job_id=self._job.id,
                    number=number, checksum=deliveries.checksum_of(draft),
                    columns=self._file.columns, crm=self._file.crm, leads=len(chosen.choice.ids),
                    asked=json.dumps(msgspec.to_builtins(self._asked_now)),
                )
            )  # fmt: skip

        try:
            notes = self._write(self._destination, chosen, number, record)
        except ScrapeError:
            for delivery_id in recorded:
                deliveries.cancel(database, delivery_id)
            raise
        deliveries.mark_written(database, recorded[0])
        return notes

    def _finish(self, earlier: DeliveryRecord, done: Delivered) -> bool:
        """Finish a delivery that was killed. If that fails, cancel it and return False."""
        database, chosen, path = self._database, self._once_more(earlier), earlier.path
        start = f"Delivery {earlier.number} of {self._name} had been interrupted"
        done.needs_attention = True
        if _is_whole(earlier):
            done.leads = earlier.leads
            done.lines += [f"{start}, but {path} is whole: {counted(done.leads, 'lead')}."]
            cure = f"still in it. For a file without them, use {option('again', earlier.number)}"
            done.lines += _since_opted_out(chosen, cure)
        else:
            path, done.leads = atomic_file.unused_name(path), len(chosen.choice.ids)

            def redraft(draft: Path) -> None:
                deliveries.redraft(
                    database, earlier.id, path, deliveries.checksum_of(draft), done.leads
                )

            file = OutputFile(str(path), columns=earlier.columns, crm=earlier.crm)
            try:
                notes = self._write(file.destination(), chosen, earlier.number, redraft)
            except ScrapeError as error:
                deliveries.cancel(database, earlier.id)
                self._earlier.remove(earlier)
                done.leads = 0
                done.lines += [f"{start}, and is cancelled, so its leads are new again. {error}"]
                return False
            done.lines += [f"{start}, and is now in {path}: {counted(done.leads, 'lead')}.", *notes]
        deliveries.mark_written(database, earlier.id)
        return True

    def _once_more(self, earlier: DeliveryRecord) -> Chosen:
        """An earlier delivery's businesses as they are now, even if they no longer pass filters."""
        database, (searches, asked) = self._database, self._asked_now
        if earlier.asked:  # its summary and its miles stay as they were, if the job is edited
            searches, asked = msgspec.convert(
                json.loads(earlier.asked), tuple[list[int] | None, Filter]
            )
        every = Filter(merge=True, gone="too", sort=asked.sort, measured_from=asked.centre)
        these = one_of(CompanyRow.id, deliveries.listings_of(database, earlier.id))
        choice = choose(database, None, every, these)
        filters = jobs.as_seen_by(database, self._job, replace(asked, gone="too"))
        return Chosen(searches, filters, choice)

    def _write(
        self,
        destination: Destination,
        chosen: Chosen,
        number: int,
        when_whole: Callable[[Path], None],
    ) -> list[str]:
        database, job = self._database, self._job
        destination, choice, about = export.prepared(database, destination, chosen)
        if isinstance(about, Cover):
            so_far = sum(each.leads for each in self._earlier if each.number < number)
            view = readings.view(database, job.id)
            about = cover.of_delivery(database, about, view, job.name, number, so_far)
        with self._workspace.track(lead_queries.stream(database, choice), len(choice.ids)) as leads:
            return destination.create(leads, about, when_whole)

    def _advice(self, limit: int | None, count: int) -> list[str]:
        """What to tell the user if the job is unfinished, and so could give more leads."""
        job, spell = self._job, self._workspace.spell
        if not stored_jobs.has_unfinished(self._database, job.id):
            return []
        if not Definition.of(job).filters.limit:
            how = phrase(f": {spell(hints.resume(job))}", page=".")
            return [f"The job is not finished, so it may find more{how}"]
        if limit and count < limit:
            return [
                phrase(
                    f"To find more and deliver them: {spell(hints.rerun_and_deliver(job))}",
                    page="To go on, press \u201cFind more leads\u201d.",
                )
            ]
        return []


def _numbered(job: JobRecord, made: list[DeliveryRecord], number: int) -> DeliveryRecord:
    if earlier := next((each for each in made if each.number == number), None):
        return earlier
    cure = f"Give 1 to {len(made)}." if made else "It has made none."
    raise InputError(f'"{job.name}" has no delivery {number}. {cure}')


def _since_opted_out(chosen: Chosen, what_of_them: str) -> list[str]:
    count = chosen.choice.count_of(OPTED_OUT)
    verbs = "has since opted out, and is", "have since opted out, and are"
    return [f"{counted(count, *verbs)} {what_of_them}."] if count else []


def _is_whole(delivery: DeliveryRecord) -> bool:
    return delivery.path.is_file() and deliveries.checksum_of(delivery.path) == delivery.checksum
