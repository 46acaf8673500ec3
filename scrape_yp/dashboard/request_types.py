"""What the page may send. Nothing in it is a path, a command or a free-form setting."""

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct, defstruct, field

from scrape_yp.db.records import Outcome, Status
from scrape_yp.targets.filter_flags import FilterFlags

Id = Annotated[int, Meta(ge=0, le=2**53)]
Words = Annotated[str, Meta(max_length=200)]
Lines = Annotated[str, Meta(max_length=5000)]  # one value on each line


class Message(Struct, forbid_unknown_fields=True):
    pass


if TYPE_CHECKING:
    _Flags = Message
else:
    _SENT_AS = {bool: bool, int: int, float: float, list: Lines}
    _Flags = defstruct(
        "_Flags",
        [
            (name, _SENT_AS.get(flag.kind, Words) | None, None)
            for name, flag in FilterFlags.items()
            if name != "search"  # here that is `q`
        ],
        bases=(Message,),
    )


class LeadFilter(_Flags):
    """The command line's filters, with an upload's id in place of a file."""

    q: Words = ""


class LeadQuery(LeadFilter):
    before: Id | None = None


class SearchedFilter(LeadFilter):
    """The filters, and also the category, town or state of the searches that found a business."""

    category: Lines | None = None
    location: Lines | None = None
    state: Lines | None = None


class ExportRequest(SearchedFilter):
    list: Words | None = None  # the id of a counted list, in place of filters
    format: Literal["xlsx", "csv"] = "xlsx"
    columns: Lines | None = None
    crm: Words | None = None
    wait: bool = True  # if False, the answer is the progress so far, which GET then updates


class ListQuery(SearchedFilter):
    order: Words = "newest"
    search: Id | None = None
    job: Id | None = None


class PageQuery(Message):
    list: Words
    start: Id = 0
    left_out: Id | None = None  # the position of a reason


class Business(Message):
    ypid: Words


class Typed(Message):
    q: Words = ""


class SearchQuery(Typed):
    status: Status | None = None
    outcome: Words | None = None
    job: Id | None = None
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
    name: Words = ""
    edit: Id | None = None  # the job to replace, whose area is kept if none is given
    sources: list[Literal["yellowpages", "overture"]] = field(
        default_factory=lambda: ["yellowpages"]
    )
    categories: list[Words] = []
    places: list[Words] = []
    near: Words | None = None
    miles: float | None = None
    counties: list[Words] = []
    state: Words | None = None
    all_towns: bool = False
    upload: Words | None = None
    emails: Literal["none", "websites", "thorough"] = "none"
    contacts: bool = False
    check_emails: bool = False
    goal: int | None = None
    refresh: bool = False
    max_pages: Annotated[int, Meta(ge=1)] | None = None


class Start(Message):
    """What to start. With neither field set, all the queued work is done."""

    job: NewJob | None = None
    resume: bool = False  # the last job alone, with its goal


class TargetId(Message):
    id: Id


class JobId(Message):
    job: Id


class Retry(JobId):
    id: Id | None = None  # None means all that have failed


class NewDelivery(JobId):
    limit: Annotated[int, Meta(ge=1, le=10**9)] | None = None
    format: Literal["xlsx", "csv"] = "xlsx"
    crm: Words | None = None


class DeliveryNumber(JobId):
    number: Id


class OwnList(Message):
    upload: Words
    website_column: Words = ""
    contacts: bool = False
    check_emails: bool = False


class NewOptOuts(Message):
    text: str = ""
    upload: Words | None = None


class OptOutName(Message):
    name: Lines  # of a list, or a contact
