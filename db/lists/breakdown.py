"""What a list is like: how many of its rows have each kind of contact, and where they are."""

from collections import Counter
from dataclasses import dataclass

from peewee import Case

from scrape_yp.db.businesses import mail_domains
from scrape_yp.db.businesses.companies import read_list
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.lists.choice import Choice
from scrape_yp.db.lists.conditions import HAS_WEBSITE
from scrape_yp.db.lists.listings import Listings
from scrape_yp.db.models import CompanyRow
from scrape_yp.leads.mailing import domain_of

_VALUES = CompanyRow.select(
    CompanyRow.id, Case(None, [(HAS_WEBSITE, 1)], 0), CompanyRow.emails,
    CompanyRow.city.concat(", ").concat(CompanyRow.state),
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Breakdown:
    rows: int
    with_website: int
    with_email: int
    mailable: int
    towns: Counter[str | None]


def of(database: Database, choice: Choice) -> Breakdown:
    """Count a list's rows. A merged row has whatever any of its listings has."""
    row_of = {each: id_ for id_, several in choice.listings.items() for each in several}
    dead, towns = mail_domains.dead(database), dict[int, str | None]()
    with_website, with_email, mailable = set[int](), set[int](), set[int]()
    for id_, has_website, emails, town in Listings.with_ids(database, choice.listing_ids).stream(
        _VALUES
    ):
        row = row_of.get(id_, id_)
        towns[row] = towns.get(row) or town
        if has_website:
            with_website.add(row)
        if emails:
            with_email.add(row)
            if not dead.issuperset(map(domain_of, read_list(emails))):
                mailable.add(row)
    by_town = Counter(towns.values())
    return Breakdown(len(choice.ids), len(with_website), len(with_email), len(mailable), by_town)
