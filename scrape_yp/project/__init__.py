"""scrape-yp from Python. It only passes values to `app`."""

import itertools
import json
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import asdict
from functools import partial
from typing import Any, Self, TypeVar, cast

import msgspec

from scrape_yp.app import (
    check,
    copies,
    crawl,
    deliver,
    enrich,
    export,
    jobs,
    opt_outs,
    progress,
    queueing,
)
from scrape_yp.app.workspace import Workspace
from scrape_yp.errors import InputError, ScrapeError
from scrape_yp.leads.company import OVERTURE
from scrape_yp.option_names import Interface, used_through
from scrape_yp.project import keywords
from scrape_yp.project.crawls import CrawlResult, Crawls, log
from scrape_yp.project.keywords import JobFlags, LeadFlags, TargetFlags
from scrape_yp.report.hints import speller_for
from scrape_yp.settings import layers
from scrape_yp.targets.definition import Definition
from scrape_yp.targets.filter_flags import File, Files, FilterFlags, Texts, filter_of

__all__ = ["CrawlResult", "Project", "ScrapeError"]

T = TypeVar("T")


def _with_keywords_in_messages(cls: type[T]) -> type[T]:
    for name, method in vars(cls).items():
        if not name.startswith("_"):
            setattr(cls, name, used_through(Interface.PYTHON)(method))
    return cls


@_with_keywords_in_messages
class Project:
    """The crawl in one data folder, which the command line and the dashboard can use meanwhile.

    `settings` are the flags' names, and win over the environment and `config`, as flags do. Bad
    input raises `ScrapeError`. Messages go to the standard logger `scrape_yp`.
    """

    def __init__(
        self,
        data_dir: File | None = None,
        *,
        config: File | None = None,
        preset: str | None = None,
        **settings: Any,
    ) -> None:
        self._config = (
            None if config is None else keywords.anchored(keywords.text("config", config))
        )
        self._preset = preset
        self._settings = settings
        if data_dir is not None:
            settings["data_dir"] = keywords.text("data_dir", data_dir)
        found = self._with({}).settings
        for name in layers.PATHS:
            if (path := getattr(found, name)) and not (name == "db" and found.on_server):
                settings[name] = keywords.anchored(path)
        self._workspace = self._with({})
        self._crawls = Crawls()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """There is nothing to release: each call opens and closes what it needs."""

    def add(
        self,
        *,
        job: str | None = None,
        columns: Texts | None = None,
        for_crm: str | None = None,
        **asked: Any,
    ) -> int:
        """Queue each category in each place. Returns how many searches are new."""
        given = keywords.checked(asked, JobFlags)
        definition = Definition(
            filters=filter_of(given),
            columns=keywords.columns(columns),
            crm=keywords.crm(for_crm),
        )
        added = queueing.add(self._workspace, keywords.request(given), definition, _name(job))
        _info(added.lines)
        return added.new

    def crawl(
        self, *, job: str | None = None, output: Files = (), only: bool = False, **options: Any
    ) -> CrawlResult:
        """Do all the work that is waiting. `options` are `add`'s, `export`'s and any setting.

        A KeyboardInterrupt is raised once the pages in flight and any `output` are saved.
        """
        asked, files = keywords.taken(options, JobFlags), _output(output, options)
        request, wanted = keywords.request(asked), filter_of(asked)
        workspace, only, name = self._with(options), keywords.switch("only", only), _name(job)
        return self._crawls.run(
            partial(crawl.crawl, workspace, request, wanted, files, name=name, only_named=only)
        )

    def resume(
        self, job: str | None = None, *, output: Files = (), all: bool = False, **options: Any
    ) -> CrawlResult:
        """Carry on a job, or else the last crawl. Filters and settings override its own."""
        wanted = filter_of(keywords.taken(options, FilterFlags))
        files = _output(output, options)
        workspace, everything = self._with(options), keywords.switch("all", all)
        again = crawl.to_resume(workspace, _name(job), wanted, files, everything=everything)
        return self._crawls.run(partial(crawl.restart, workspace, again))

    def rerun(
        self,
        job: str,
        *,
        older_than: str | None = None,
        output: Files = (),
        deliver: File | None = None,
        **settings: Any,
    ) -> CrawlResult:
        """Read a job again, or carry on a reading that is unfinished."""
        workspace, files = self._with(settings), _output(output, {}).files
        age = keywords.text_if_any("older_than", older_than)
        again = crawl.to_rerun(
            workspace, keywords.text("job", job), age, files, keywords.file("deliver", deliver)
        )
        return self._crawls.run(partial(crawl.restart, workspace, again))

    def enrich(
        self,
        file: File,
        output: File,
        *,
        website_column: str | None = None,
        encoding: str | None = None,
        contacts: bool = False,
        check_emails: bool = False,
        older_than: str | None = None,
        **settings: Any,
    ) -> CrawlResult:
        """Write every row of a list of your own, with what its website shows."""
        asked = enrich.Enrichment(
            keywords.anchored(keywords.text("file", file)),
            keywords.anchored(keywords.text("output", output)),
            keywords.text_if_any("website_column", website_column),
            keywords.text_if_any("encoding", encoding),
            keywords.switch("contacts", contacts),
            keywords.switch("check_emails", check_emails),
            keywords.text_if_any("older_than", older_than),
        )
        return self._crawls.run(partial(enrich.enrich, self._with(settings), asked))

    def deliver(
        self,
        job: str,
        file: File,
        *,
        limit: int | None = None,
        again: int | None = None,
        columns: Texts | None = None,
        for_crm: str | None = None,
        left_out: File | None = None,
    ) -> int:
        """Write the job's leads that it has not delivered before. Returns how many there are."""
        output = export.OutputFile(
            keywords.text("file", file),
            columns=keywords.columns(columns),
            crm=keywords.crm(for_crm),
            left_out=keywords.file("left_out", left_out),
        )
        most = filter_of(keywords.checked({"limit": limit}, FilterFlags)).limit
        number = None if again is None else keywords.whole_number("again", keywords.plain(again))
        done = deliver.deliver(self._workspace, keywords.text("job", job), output, most, number)
        for line in done.lines:
            log.log(logging.WARNING if done.needs_attention else logging.INFO, line)
        return done.leads

    def opt_out(self, *contacts: Files, remove: Texts = ()) -> list[dict[str, Any]]:
        """Store these contacts, or those in these files. Returns the lists that are then stored."""
        given = [text for each in contacts for text in keywords.texts("contacts", each)]
        if (unwanted := keywords.texts("remove", remove)) and given:
            raise InputError("Give contacts or remove, and only one of those at a time.")
        if given:
            done = opt_outs.add(self._workspace, given)
            _info(done.lines)
            for line in done.warnings:
                log.warning(line)
        elif unwanted:
            _info(opt_outs.remove(self._workspace, unwanted))
        return list(map(asdict, opt_outs.lists(self._workspace)))

    def jobs(
        self, *, rename: tuple[str, str] | None = None, delete: str | None = None
    ) -> list[dict[str, Any]]:
        """As `jobs --json`, after any change. `rename` is the old name and the new."""
        if rename is not None:
            if len(names := keywords.texts("rename", rename)) != 2:
                raise InputError("rename must be two names: the old one and the new.")
            jobs.rename(self._workspace, *names)
        if delete is not None:
            jobs.delete(self._workspace, keywords.text("delete", delete))
        return list(map(asdict, jobs.statuses(self._workspace)))

    def stop(self) -> None:
        """From another thread: end this object's crawls as Ctrl-C would. Does not wait."""
        self._crawls.stop()

    def remove(self, *, outcomes: Texts = (), all: bool = False, **job: Any) -> int:
        """Cancel searches and pages that are not done, and return how many. Businesses stay."""
        given, failures = keywords.checked(job, TargetFlags), keywords.texts("outcomes", outcomes)
        request, area = keywords.request(given), filter_of(given)
        everything = keywords.switch("all", all)
        return queueing.remove(self._workspace, request, area, failures, everything=everything)

    def reset_failed(self, *, outcomes: Texts = ()) -> int:
        """Let the searches and pages that failed be tried again, and return how many."""
        failures = keywords.texts("outcomes", outcomes)
        return queueing.reset_failed(self._workspace, failures, dry_run=False).count

    def categories(self, word: str = "", source: str | None = None) -> list[str]:
        """The directory's names for a trade, or that source's, best first."""
        word = keywords.text("word", word)
        if filter_of(keywords.checked({"source": source}, FilterFlags)).source == (OVERTURE,):
            return queueing.overture_categories(word)
        return [name for name, _ in queueing.categories(self._workspace, word)]

    def leads(self, **filters: Any) -> Iterator[dict[str, Any]]:
        """The businesses, oldest first, as a JSONL export has them."""
        given = keywords.checked(filters, LeadFlags)
        found = export.leads(
            self._workspace, keywords.selection(given), filter_of(given), given.get("job")
        )
        rows = itertools.chain(list(itertools.islice(found, 1)), found)  # so that errors come now
        return (msgspec.json.decode(msgspec.json.encode(row)) for row in rows)

    def export(
        self,
        file: File,
        *,
        format: str | None = None,
        plain: bool = False,
        columns: Texts | None = None,
        for_crm: str | None = None,
        left_out: File | None = None,
        **filters: Any,
    ) -> int:
        """Write an .xlsx, .csv or .jsonl file. Returns how many rows it has."""
        given, plain = keywords.checked(filters, LeadFlags), keywords.switch("plain", plain)
        output = export.OutputFile(
            keywords.text("file", file),
            format,
            plain,
            keywords.columns(columns),
            keywords.crm(for_crm),
            keywords.file("left_out", left_out),
        )
        selection, wanted = keywords.selection(given), filter_of(given)
        done = export.export(self._workspace, output, selection, wanted, given.get("job"))
        usual = 0 if done.is_elsewhere else 1
        _info(done.lines[:usual])
        for line in done.lines[usual:]:
            log.warning(line)
        return done.rows

    def progress(self, *, job: str | None = None, all: bool = False) -> dict[str, Any]:
        """As `progress --json`."""
        document = progress.as_json(
            self._workspace, _name(job), everything=keywords.switch("all", all)
        )
        return cast(dict[str, Any], json.loads(json.dumps(document)))

    def backup(self, file: File) -> None:
        _info(copies.backup(self._workspace, keywords.text("file", file)))

    def restore(self, file: File) -> None:
        _info(copies.restore(self._workspace, keywords.text("file", file)))

    def check(
        self, category: str = "plumbers", place: str = "Austin, TX", source: Texts | None = None
    ) -> CrawlResult:
        """In two requests, whether a crawl would work. Raises `ScrapeError` if we are refused."""
        lines: list[str] = []
        category, place = keywords.text("category", category), keywords.text("place", place)
        # The limit on a page's cost ends the process, which here is not ours to end.
        sources = filter_of(keywords.checked({"source": source}, FilterFlags)).source
        code = check.check(self._workspace, category, place, lines.append, nullcontext, sources)
        return CrawlResult(int(code), None, "\n".join(lines))

    def _with(self, settings: Mapping[str, Any]) -> Workspace:
        given = {name: keywords.plain(v) for name, v in {**self._settings, **settings}.items()}
        keywords.refuse_unknown(given, layers.FIELDS)
        choices = layers.load(given, os.environ, self._config, self._preset)
        spell = speller_for("scrape-yp", {**given, "config": self._config})
        return Workspace(choices, spell, log.info, log.warning)


def _output(files: Files, options: dict[str, Any]) -> crawl.Output:
    """The files to write and their layout, whose keywords are removed from `options`."""
    return crawl.Output(
        list(map(keywords.anchored, keywords.texts("output", files))),
        keywords.columns(options.pop("columns", None)),
        keywords.crm(options.pop("for_crm", None)),
        keywords.file("left_out", options.pop("left_out", None)),
    )


def _name(job: object) -> str | None:
    return keywords.text_if_any("job", job)


def _info(lines: Iterable[str]) -> None:
    for line in lines:
        log.info(line)
