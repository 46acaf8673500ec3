"""The contacts that have asked not to be approached, and the businesses that they stand for.

A contact is stored with each key by which it matches a business: see `leads/contact_keys.py`. Which
businesses have opted out is never stored, so it holds for any that is found or changed later.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from peewee import SQL, fn

from scrape_yp.db.businesses import companies, shared_domains
from scrape_yp.db.engine.connection import Database, Row, sorted_batches
from scrape_yp.db.engine.dialect import among, one_of
from scrape_yp.db.engine.statement import Parameter, Statement, parameters
from scrape_yp.db.lists import merges
from scrape_yp.db.lists.filtering import CHECKED_COLUMNS, CheckedRow, widespread
from scrape_yp.db.lists.listings import Listings
from scrape_yp.db.models import CompanyRow, JobRow, OptOut
from scrape_yp.leads import chains, contact_keys
from scrape_yp.leads.changes import Entry

_AT_ONCE = 2000  # businesses

_IS_THE_CONTACT = OptOut.key == OptOut.contact
_COLUMNS = ("key", "contact", "list_name")
_INSERT = Statement(OptOut.insert(**parameters(*_COLUMNS)).on_conflict_ignore())
_ALL = Statement(OptOut.select(OptOut.key, OptOut.contact, OptOut.list_name))
_ANY = Statement(OptOut.select(OptOut.key).limit(1))
_AMONG = Statement(
    OptOut.select(OptOut.key, OptOut.contact).distinct().where(among(OptOut.key, "keys"))
)
_LISTS = Statement(
    OptOut.select(OptOut.list_name, fn.COUNT(SQL("*")))
    .where(_IS_THE_CONTACT)
    .group_by(OptOut.list_name)
    .order_by(OptOut.list_name)
)
_CONTACTS = Statement(
    OptOut.select(OptOut.contact)
    .where(_IS_THE_CONTACT, OptOut.list_name == Parameter("name"))
    .order_by(OptOut.key)
    .limit(Parameter("most"))
)
_REMOVE_LIST = Statement(OptOut.delete().where(OptOut.list_name == Parameter("name")))
_REMOVE_CONTACT = Statement(
    OptOut.delete().where(among(OptOut.key, "keys"), OptOut.contact == Parameter("contact"))
)
_QUEUE_AGAIN = Statement(JobRow.update(is_queued=False))


def add(database: Database, list_name: str, contacts: Iterable[str]) -> None:
    pairs = ((key, contact) for contact in contacts for key in contact_keys.named_by(contact))
    for batch in sorted_batches(pairs):
        rows = ({"key": key, "contact": each, "list_name": list_name} for key, each in batch)
        with database.write():
            database.change_many(_INSERT, rows)


def remove(database: Database, list_names: Sequence[str], contacts: Sequence[str]) -> None:
    """Delete these whole lists, and take these contacts out of every list."""
    rows = ({"contact": each, "keys": list(contact_keys.named_by(each))} for each in contacts)
    with database.write():
        database.change_many(_REMOVE_LIST, ({"name": name} for name in list_names))
        database.change_many(_REMOVE_CONTACT, rows)
        database.change(_QUEUE_AGAIN)  # so that jobs queue the follow-ups that were skipped


def copy(source: Database, destination: Database) -> int:
    """Copy all opt-outs, and return how many contacts the destination did not have."""
    before = sum(lists(destination).values())
    with destination.write():
        rows = (dict(zip(_COLUMNS, row, strict=True)) for row in source.stream(_ALL))
        destination.change_many(_INSERT, rows)
    return sum(lists(destination).values()) - before


def stored_among(database: Database, contacts: Sequence[str]) -> list[str]:
    stored = _stored(database, contacts)
    return [contact for contact in contacts if contact in stored.get(contact, ())]


def lists(database: Database) -> dict[str, int]:
    """How many contacts each opt-out list has, by its name."""
    return {name: int(count) for name, count in database.rows(_LISTS)}


def contacts_in(database: Database, name: str, most: int) -> list[str]:
    return database.column(_CONTACTS, name=name, most=most)


def search(database: Database, part: str, most: int) -> list[Row]:
    """Each contact that holds this text, with the name of its list."""
    query = OptOut.select(OptOut.contact, OptOut.list_name).order_by(OptOut.key).limit(most)
    return database.rows(Statement(query.where(_IS_THE_CONTACT, OptOut.key.contains(part))))


def among_listings(listings: Listings) -> set[int]:
    """The ids of the listings that have opted out, or are twins of one that has."""
    if not listings.database.rows(_ANY):
        return set()
    return merges.with_twins(listings, lambda some: {id_ for id_, _ in _matches(some)})


def among_unlisted(database: Database, entries: Iterable[Entry]) -> set[int]:
    """The positions of those that have opted out, among businesses that are not stored."""
    if not database.rows(_ANY):
        return set()
    rows = (companies.to_row(entry) | {"id": n, "gone_at": None} for n, entry in enumerate(entries))
    checked = (CheckedRow._make(map(row.get, CheckedRow._fields)) for row in rows)
    return {number for number, _ in _matching(database, checked)}


def have_all(database: Database, ypids: Sequence[str]) -> bool:
    """Whether all these businesses have opted out, so that a request for them would be wasted."""
    if not database.rows(_ANY):
        return False
    listings = Listings(database, None, one_of(CompanyRow.ypid, ypids))
    ids = {id_ for (id_,) in listings.stream(CompanyRow.select(CompanyRow.id))}
    return bool(ids) and ids <= among_listings(listings)


def reach(database: Database) -> dict[str, set[int]]:
    """For each contact that matches any stored listings, their ids."""
    found = defaultdict(set)
    for id_, contacts in _matches(Listings(database, None)):
        for contact in contacts:
            found[contact].add(id_)
    return found


def _matches(listings: Listings) -> Iterator[tuple[int, set[str]]]:
    rows = map(CheckedRow._make, listings.stream(CompanyRow.select(*CHECKED_COLUMNS)))
    return _matching(listings.database, rows)


def _matching(database: Database, rows: Iterator[CheckedRow]) -> Iterator[tuple[int, set[str]]]:
    """The id of each listing that has shown a contact that has opted out, with those contacts."""
    while some := list(itertools.islice(rows, _AT_ONCE)):
        keys = {row.id: list(row.keys) for row in some}
        stored = _stored(database, itertools.chain(*keys.values()))
        if of_many := _domains_of_many(database, {key.removeprefix("@") for key in stored}):
            # There, an e-mail address or a page stands only for itself, and not for the domain.
            pages = {row.id: row.page_keys for row in some if row.domain in of_many}
            stored |= _stored(database, itertools.chain(*pages.values()))
            keys |= {id_: [*keys[id_], *more] for id_, more in pages.items()}
            for key in [key for key in stored if key.removeprefix("@") in of_many]:
                stored[key] &= {key}
        for id_, its_keys in keys.items():
            if contacts := {contact for key in its_keys for contact in stored.get(key, ())}:
                yield id_, contacts


def _stored(database: Database, keys: Iterable[str]) -> dict[str, set[str]]:
    """For each of these keys that is stored, the opted-out contacts that have it."""
    found = defaultdict(set)
    for key, contact in database.rows(_AMONG, keys=list(set(keys))):
        found[key].add(contact)
    return dict(found)


def _domains_of_many(database: Database, keys: set[str]) -> set[str]:
    """The keys, among these, that are a brand's domain or one that unrelated businesses share."""
    if not (domains := [key for key in keys if "." in key and "@" not in key]):
        return set()
    brands = set(filter(chains.is_a_brands_domain, domains)) | widespread(database, domains)
    return brands | shared_domains.among_known(database, domains)
