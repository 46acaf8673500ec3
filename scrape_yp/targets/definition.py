"""What a stored job asks for, apart from its searches; and the names that jobs go by."""

import difflib
import hashlib
import itertools
import json
from collections.abc import Collection, Sequence
from dataclasses import fields, replace
from typing import Self

import msgspec
from msgspec import Struct, field

from scrape_yp.db.jobs.jobs import JobRecord
from scrape_yp.db.records import FollowUp
from scrape_yp.errors import InputError
from scrape_yp.export.layouts import Layout
from scrape_yp.leads.filters import Filter
from scrape_yp.words import tidy

_LONGEST_NAME = 100


class OwnFile(Struct, frozen=True):
    """A user's own list, and how to read it."""

    path: str
    website_column: str | None
    encoding: str | None


class Definition(Struct, frozen=True, kw_only=True):
    """Stored as JSON. An age in the filters, such as 7d, is counted back afresh at each use."""

    lookups: tuple[FollowUp, ...] = ()
    max_pages: int | None = None
    to_the_end: bool = False
    filters: Filter = field(default_factory=Filter)
    columns: str | None = None
    crm: str | None = None
    is_everything: bool = False  # it is about all that is stored, as a bare `--refresh` is
    own_file: OwnFile | None = None  # a file whose websites the job visits, instead of searching

    @classmethod
    def of(cls, job: JobRecord) -> Self:
        return msgspec.convert(json.loads(job.definition), cls)

    @property
    def layout(self) -> Layout:
        return Layout.parse(self.columns, self.crm)

    def encode(self) -> str:
        """This uses `json`, since msgspec cannot write a file name that is not UTF-8."""
        stored = msgspec.structs.replace(self, filters=self.filters.as_stored())
        return json.dumps(msgspec.to_builtins(stored))

    def key(self, searches: object) -> str:
        """A hash that is equal for the same command, on any day and whatever its files hold."""
        typed = msgspec.to_builtins(msgspec.structs.replace(self, filters=Filter()))
        del typed["own_file"]  # such a job is known by its file
        given = {name: value for name, value in _typed(self.filters).items() if value}
        text = json.dumps([searches, typed, msgspec.to_builtins(given)], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def differences(self, other: "Definition") -> list[str]:
        """In words, the parts in which the two differ."""
        parts = {
            "what is looked up": self.lookups != other.lookups,
            "how far each search is read": (self.max_pages, self.to_the_end)
            != (other.max_pages, other.to_the_end),
            "the filters": _typed(self.filters) != _typed(other.filters),
            "the columns": (self.columns, self.crm) != (other.columns, other.crm),
        }
        return [part for part, differs in parts.items() if differs]


def checked_name(text: str) -> str:
    name = tidy(text)
    if not name or len(name) > _LONGEST_NAME or name.startswith("-"):
        raise InputError(
            f"A job's name must have 1 to {_LONGEST_NAME} characters, and not start with a dash."
        )
    return name


def unused_name(wanted: str, jobs: Collection[JobRecord]) -> str:
    """`wanted`, with a number added if it is taken, so that an automatic name replaces no job."""
    wanted = wanted[: _LONGEST_NAME - 10].lstrip("- ")
    names = (f"{wanted} {number}" if number > 1 else wanted for number in itertools.count(1))
    return next(name for name in names if not named(name, jobs))


def named(name: str, jobs: Collection[JobRecord]) -> JobRecord | None:
    """The job with this name, ignoring letter case."""
    wanted = (tidy(name) or "").casefold()
    return next((job for job in jobs if job.name.casefold() == wanted), None)


def no_such_job(name: str, jobs: Sequence[JobRecord], how_to_list: str) -> InputError:
    shown, by_key = tidy(name) or "", {job.name.casefold(): job.name for job in jobs}
    near = difflib.get_close_matches(shown.casefold(), by_key, cutoff=0.5)
    near = list(dict.fromkeys([*near, *(key for key in by_key if shown.casefold() in key)]))[:3]
    cure = " or ".join(f'"{by_key[key]}"' for key in near)
    advice = f"Did you mean {cure}?" if near else f"To list the jobs, run: {how_to_list}"
    return InputError(f'There is no job called "{shown[:_LONGEST_NAME]}". {advice}')


def _typed(filters: Filter) -> dict[str, object]:
    typed = replace(filters.as_of(0), exclude=())
    given = {each.name: getattr(typed, each.name) for each in fields(typed)}
    set_ = {
        each.name: [given[each.name]] for each in fields(typed) if given[each.name] != each.default
    }
    return set_ | {"exclude": sorted(each.path for each in filters.exclude)}
