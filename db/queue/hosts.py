"""What is known of a host: its last good page, its robots.txt and its rate.

The writes here run inside the caller's transaction.
"""

from urllib.parse import urlsplit

from msgspec import Struct
from peewee import EXCLUDED, fn

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.statement import Parameter, Statement, columns, parameters
from scrape_yp.db.models import CompanyRow, Host, Target
from scrape_yp.db.records import Status


class HostRecord(Struct, frozen=True):
    good_pages: int = 0
    last_good_url: str | None = None
    robots_at: float | None = None


_THIS = Host.name == Parameter("name")
_READ = Statement(Host.select(*columns(Host, HostRecord)).where(_THIS))
_ROBOTS = Statement(Host.select(Host.robots_text).where(_THIS))
_ENSURE = Statement(Host.insert(**parameters("name")).on_conflict_ignore())
_GOOD_PAGE = Statement(
    Host.insert(good_pages=1, **parameters("name", "last_good_url")).on_conflict(
        conflict_target=[Host.name],
        update={
            Host.good_pages: Host.good_pages + 1,
            Host.last_good_url: fn.COALESCE(EXCLUDED.last_good_url, Host.last_good_url),
        },
    )
)
_NOTE_RATE = Statement(
    Host.update(**parameters("rate", "rate_since")).where(
        _THIS, fn.COALESCE(Host.rate, 0) != Parameter("rate")
    )
)
_RATES_SINCE = Statement(Host.select(fn.MAX(Host.rate_since)))
_RATES = Statement(Host.select(Host.name, Host.rate).where(Host.rate.is_null(False)))
_FORGET = Statement(
    Host.update(last_good_url=None).where(_THIS, Host.last_good_url == Parameter("url"))
)
_SAVE_ROBOTS = Statement(
    Host.update(robots_reader=None, **parameters("robots_text", "robots_at")).where(_THIS)
)
_ONCE_GOOD = Statement(
    Target.select(Target.path)
    .where(Target.last_listing_id.is_null(False))
    .order_by(Target.id.desc())
    .limit(3)
)
_NEWEST_BUSINESSES = Statement(
    CompanyRow.select(CompanyRow.yp_url)
    .where(CompanyRow.yp_url.is_null(False))
    .order_by(CompanyRow.id.desc())
    .limit(3)
)
_READER_AT_WORK = fn.EXISTS(
    Target.select(Target.id).where(
        Target.status == Status.IN_PROGRESS,
        Target.claim_token == Host.robots_reader,
        Target.claim_token != Parameter("token"),
    )
)
_BECOME_READER = Statement(
    Host.update(robots_reader=Parameter("token")).where(_THIS, ~_READER_AT_WORK)
)


def read(database: Database, name: str) -> HostRecord:
    rows = database.rows(_READ, name=name)
    return HostRecord(*rows[0]) if rows else HostRecord()


def robots_text(database: Database, name: str) -> str:
    return str(database.value(_ROBOTS, name=name) or "")


def once_good_paths(database: Database) -> list[str]:
    """The first pages of a few targets that have listed businesses."""
    return database.column(_ONCE_GOOD)


def business_paths(database: Database) -> list[str]:
    """The own pages of a few stored businesses."""
    return [urlsplit(url).path for url in database.column(_NEWEST_BUSINESSES)]


def rates(database: Database) -> dict[str, float]:
    """The rate that each host was last crawled at."""
    return dict(database.rows(_RATES))


def last_rate(database: Database, name: str) -> float | None:
    """The rate for estimates: this host's last one or, if it has none, the highest of any host."""
    known = rates(database)
    return known.get(name) or max(known.values(), default=None)


def note_rate(database: Database, name: str, rate: float) -> None:
    database.change(_ENSURE, name=name)
    database.change(_NOTE_RATE, name=name, rate=rate, rate_since=database.now())


def rates_since(database: Database) -> float:
    """When a crawl last changed any host's rate."""
    return float(database.value(_RATES_SINCE) or 0)


def note_good_page(database: Database, name: str, url: str | None) -> None:
    """Count a good page. Give `url` only if it lists businesses, so that it can test the host."""
    database.change(_GOOD_PAGE, name=name, last_good_url=url)


def forget_good_url(database: Database, name: str, url: str) -> None:
    """Stop testing the host with `url`, which is gone. Any other last good page stays."""
    database.change(_FORGET, name=name, url=url)


def become_robots_reader(database: Database, name: str, token: str) -> bool:
    """Elect one claim to fetch robots.txt. The role ends with the claim, however that ends."""
    database.change(_ENSURE, name=name)
    return database.change(_BECOME_READER, name=name, token=token) > 0


def save_robots(database: Database, name: str, text: str) -> None:
    database.change(_SAVE_ROBOTS, name=name, robots_text=text, robots_at=database.now())
