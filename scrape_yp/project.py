"""scrape-yp from Python. It only passes values to `app`."""

import difflib
import json
import logging
import os
import shlex
import signal
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, fields
from typing import Any, Self, Unpack, cast

from scrape_yp.app import check, copies, crawl, export, progress, queueing, run
from scrape_yp.app.workspace import Workspace
from scrape_yp.errors import InputError, ScrapeError
from scrape_yp.export.destination import Destination
from scrape_yp.settings import layers
from scrape_yp.system.signals import Stop
from scrape_yp.targets.filter_flags import AreaFlags, FilterFlags, filter_of
from scrape_yp.targets.request import Request
from scrape_yp.targets.selection import Selection
from scrape_yp.words import redacted

__all__ = ["CrawlResult", "Project", "ScrapeError"]

File = str | os.PathLike[str]
Texts = str | Iterable[str]
Files = File | Iterable[File]

_log = logging.getLogger("scrape_yp")


class TargetFlags(AreaFlags, total=False):
    categories: Texts
    places: Texts
    states: Texts
    min_population: int
    all_towns: bool
    to_the_end: bool
    urls: Texts
    files: Files
    encoding: str
    max_pages: int
    details: bool
    websites: bool
    emails: bool
    refresh: bool


class JobFlags(TargetFlags, FilterFlags, total=False):
    pass


class LeadFlags(FilterFlags, total=False):
    category: Texts
    location: Texts
    state: Texts


@dataclass(frozen=True, slots=True)
class CrawlResult:
    """`exit_code` is the command line's: 0 if all is done, 1 if some failed, 3 if it stopped."""

    exit_code: int
    reason: str | None  # why it stopped early
    summary: str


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
        self._config, self._preset = config and os.fspath(config), preset
        self._settings = settings if data_dir is None else {**settings, "data_dir": data_dir}
        self._workspace = self._with({})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """There is nothing to release: each call opens and closes what it needs."""

    def add(self, **job: Unpack[JobFlags]) -> int:
        """Queue each category in each place. Returns how many searches are new."""
        _check_names(job, JobFlags)
        added = queueing.add(self._workspace, _request(job), filter_of(job))
        _info(added.lines)
        return added.new

    def crawl(self, *, output: Files = (), only: bool = False, **options: Any) -> CrawlResult:
        """Work the queue until it is empty. `options` are those of `add`, and any settings.

        A KeyboardInterrupt is raised once the pages in flight and any `output` are saved.
        """
        job = cast(JobFlags, _taken(options, JobFlags))
        workspace, request, wanted = self._with(options), _request(job), filter_of(job)
        files = _texts(output)
        return _run(
            lambda watch: crawl.crawl(workspace, request, wanted, files, watch, only_named=only)
        )

    def resume(self, *, output: Files = (), all: bool = False, **options: Any) -> CrawlResult:
        """Run the last crawl again. `options` are filters and settings that override its own."""
        wanted = filter_of(cast(FilterFlags, _taken(options, FilterFlags)))
        workspace = self._with(options)
        last = crawl.last_run(workspace, wanted, _texts(output), everything=all)
        return _run(lambda watch: crawl.resume(workspace, last, watch))

    def remove(self, *, outcomes: Texts = (), all: bool = False, **job: Unpack[TargetFlags]) -> int:
        """Drop targets that are not done, and return how many. The businesses stay."""
        _check_names(job, TargetFlags)
        request, area = _request(job), filter_of(cast(FilterFlags, job))
        return queueing.remove(self._workspace, request, area, _texts(outcomes), everything=all)

    def reset_failed(self, *, outcomes: Texts = ()) -> int:
        """Put failed targets back in the queue, and return how many."""
        return queueing.reset_failed(self._workspace, _texts(outcomes), dry_run=False).count

    def categories(self, word: str = "") -> list[str]:
        """The site's names for a trade, best first."""
        return [name for name, _ in queueing.categories(self._workspace, word)]

    def leads(self, **filters: Unpack[LeadFlags]) -> Iterator[dict[str, Any]]:
        """The businesses, oldest first, as a JSONL export has them."""
        rows = export.leads(self._workspace, _selection(filters), filter_of(filters))
        return ({k: list(v) if isinstance(v, tuple) else v for k, v in r.items()} for r in rows)

    def export(
        self,
        file: File,
        *,
        format: str | None = None,
        plain: bool = False,
        **filters: Unpack[LeadFlags],
    ) -> int:
        """Write an .xlsx, .csv or .jsonl file. Returns how many rows it has."""
        destination = Destination.parse(os.fspath(file), format, plain=plain)
        done = export.export(self._workspace, destination, _selection(filters), filter_of(filters))
        _info(done.lines[:1])
        for line in done.lines[1:]:
            _log.warning(line)
        return done.rows

    def progress(self, *, all: bool = False) -> dict[str, Any]:
        """As `progress --json`."""
        document = progress.as_json(self._workspace, everything=all)
        return cast(dict[str, Any], json.loads(json.dumps(document)))

    def backup(self, file: File) -> None:
        _info(copies.backup(self._workspace, os.fspath(file)))

    def restore(self, file: File) -> None:
        _info(copies.restore(self._workspace, os.fspath(file)))

    def check(self, category: str = "plumbers", place: str = "Austin, TX") -> CrawlResult:
        """In two requests, whether a crawl would work. Raises `ScrapeError` if we are refused."""
        lines: list[str] = []
        # The limit on a page's cost ends the process, which here is not ours to end.
        code = check.check(self._workspace, category, place, lines.append, nullcontext)
        return CrawlResult(int(code), None, "\n".join(lines))

    def _with(self, settings: Mapping[str, Any]) -> Workspace:
        given = {
            name: os.fspath(value) if isinstance(value, os.PathLike) else value
            for name, value in {**self._settings, **settings}.items()
        }
        _refuse_unknown(given, [*layers.FIELDS], also=JobFlags.__annotations__)
        choices = layers.load(given, os.environ, self._config or None, self._preset)
        where = "".join(
            f" {layers.flag_of(name)} {shlex.quote(redacted(given[name]))}"
            for name in ("data_dir", "db")
            if given.get(name)
        )
        return Workspace(
            choices, lambda words: f"scrape-yp {words}{where}", _log.info, _log.warning
        )


class _Log:
    """The supervisor's `Observer`."""

    def notice(self, message: str) -> None:
        _log.info(message)

    def refresh(self, workers: object) -> None:
        """There is no screen to draw."""


def _run(crawl_with: Callable[[run.Watch], run.CrawlResult]) -> CrawlResult:
    """On a thread, which no signal interrupts, so the caller's handlers can stay as they are."""
    stop = Stop()
    with ThreadPoolExecutor(1, "scrape-yp") as thread:
        future = thread.submit(crawl_with, lambda _: nullcontext((_Log(), stop)))
        try:
            result = future.result()
        except BaseException:
            stop.request(signal.SIGINT)
            raise
    return CrawlResult(result.exit_code, result.reason, "\n".join(result.lines).strip())


def _request(job: TargetFlags) -> Request:
    given: dict[str, Any] = dict(job)
    values: dict[str, Any] = {
        field.name: _texts(given[field.name]) if field.default == () else given[field.name]
        for field in fields(Request)
        if given.get(field.name) is not None
    }
    return Request(**values)


def _selection(filters: LeadFlags) -> Selection:
    _check_names(filters, LeadFlags)
    names = filters.get("category"), filters.get("location"), filters.get("state")
    return Selection.of(*map(_texts, names))


def _texts(value: Files | None) -> list[str]:
    """One value stands for a list of one. A ZIP may come as a number."""
    if value is None:
        return []
    is_one = isinstance(value, str | os.PathLike) or not isinstance(value, Iterable)
    return [str(value)] if is_one else list(map(str, cast(Iterable[object], value)))


def _taken(options: dict[str, Any], kind: type) -> dict[str, Any]:
    return {name: options.pop(name) for name in kind.__annotations__ if name in options}


def _check_names(given: Mapping[str, object], kind: type) -> None:
    _refuse_unknown(given, list(kind.__annotations__))


def _refuse_unknown(given: Iterable[str], known: list[str], also: Collection[str] = ()) -> None:
    """A misspelt filter would otherwise let every row through."""
    for name in given:
        if name not in known:
            close = difflib.get_close_matches(name, {*known, *also} - {name}, n=1)
            cure = f"Did you mean {close[0]}?" if close else f"Give any of: {', '.join(known)}."
            raise InputError(f"{name} is not an argument here. {cure}")


def _info(lines: Iterable[str]) -> None:
    for line in lines:
        _log.info(line)
