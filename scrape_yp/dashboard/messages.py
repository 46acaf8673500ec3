"""What the page may send. Nothing in it is a path, a command or a free-form setting."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from scrape_yp.db.records import Outcome, Status

Id = Annotated[int, Meta(ge=0, le=2**53)]
Words = Annotated[str, Meta(max_length=200)]
Lines = Annotated[str, Meta(max_length=5000)]  # a value on each


class Message(Struct, forbid_unknown_fields=True):
    pass


class LeadFilter(Message):
    """The command line's filters."""

    q: Words = ""
    near: Words | None = None
    miles: float | None = None
    county: Lines | None = None
    located_in: Lines | None = None
    has_email: bool = False
    has_phone: bool = False
    has_contact: bool = False
    has_website: bool | None = None
    website_is: Words | None = None
    min_years: int | None = None
    min_rating: float | None = None
    min_reviews: int | None = None
    no_chains: bool = False
    exclude: Lines | None = None  # the ids of uploads
    new_since: Words | None = None
    changed_since: Words | None = None
    gone: bool = False
    not_gone: bool = False
    include_gone: bool = False
    merge: bool = False
    unique_by: Words | None = None
    limit: int | None = None


class LeadQuery(LeadFilter):
    before: Id | None = None


class SearchedFilter(LeadFilter):
    """Also by the searches that found them."""

    category: Lines | None = None
    location: Lines | None = None
    state: Lines | None = None


class ExportRequest(SearchedFilter):
    list: Words | None = None  # one that was counted, in place of filters
    format: Literal["xlsx", "csv"] = "xlsx"
    columns: Lines | None = None
    crm: Words | None = None
    wait: bool = True  # or else the answer is the progress so far, which a GET then follows


class ListQuery(SearchedFilter):
    order: Words = "newest"
    search: Id | None = None
    job: bool = False


class PageQuery(Message):
    list: Words
    start: Id = 0


class Business(Message):
    ypid: Words


class Typed(Message):
    q: Words = ""


class SearchQuery(Typed):
    status: Status | None = None
    outcome: Words | None = None
    after: Id = 0

    def __post_init__(self) -> None:
        if self.outcome not in (None, "failed", *Outcome):
            raise ValueError("there is no such outcome")


class NewSearches(Message):
    categories: list[str]
    places: list[str]
    max_pages: Annotated[int, Meta(ge=1)] | None = None
    details: bool = False


class NewJob(Message):
    categories: list[Words] = []
    places: list[Words] = []
    near: Words | None = None
    miles: float | None = None
    counties: list[Words] = []
    state: Words | None = None
    all_towns: bool = False
    upload: Words | None = None
    emails: Literal["none", "websites", "thorough"] = "none"
    goal: int | None = None
    refresh: bool = False
    max_pages: Annotated[int, Meta(ge=1)] | None = None


class Start(Message):
    """With neither, all that is queued is worked."""

    job: NewJob | None = None
    resume: bool = False  # the last job alone, with its goal


class TargetId(Message):
    id: Id
