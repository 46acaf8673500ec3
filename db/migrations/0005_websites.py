"""Visits to businesses' own websites, and whose each stored website is."""

from collections.abc import Iterator
from typing import Any

from peewee import Database, SqliteDatabase
from playhouse.migrate import SchemaMigrator

from scrape_yp.leads.cleaning import real_website
from scrape_yp.leads.websites import Tenant, WebsiteKind, kind_of, own_domain

COLUMNS = (
    "email_source", "website_kind", "website_status", "website_builder", "contact_form",
    "website_note",
)  # fmt: skip
STEPS = [
    *(f"ALTER TABLE companies ADD {name} TEXT" for name in COLUMNS),
    "ALTER TABLE yp_targets ADD websites TEXT",
    "ALTER TABLE yp_targets ADD emails TEXT",
    "CREATE INDEX target_host ON yp_targets (host, not_before) WHERE host IS NOT NULL",
    "CREATE TABLE websites (url TEXT NOT NULL PRIMARY KEY, status TEXT NOT NULL, email TEXT, "
    "finding TEXT NOT NULL, visited_at DOUBLE PRECISION NOT NULL)",
    "CREATE INDEX website_census ON websites (status, email)",
    "CREATE TABLE shared_domains (domain TEXT NOT NULL PRIMARY KEY)",
    "UPDATE companies SET email_source = CASE WHEN email IS NOT NULL THEN yp_url END, "
    "website_kind = CASE WHEN website IS NOT NULL THEN 'own' END "
    "WHERE email IS NOT NULL OR website IS NOT NULL",
]
BATCH = 10_000


def up(migrator: SchemaMigrator, database: Database) -> None:
    for step in STEPS:
        database.execute_sql(step)
    _sort_websites(database)
    # Others are found by their domain. PostgreSQL's usual index refuses a long value.
    method = "" if isinstance(database, SqliteDatabase) else "USING hash"
    database.execute_sql(
        f"CREATE INDEX company_website ON companies {method} (website) "
        "WHERE domain IS NULL AND website_kind = 'own'"
    )


def _sort_websites(database: Database) -> None:
    """By the rules of the release that runs this, as new rows will be."""
    first_guests: dict[str, Tenant] = {}
    shared: set[str] = set()
    for id_, name, link, phone, street in _with_websites(database):
        website = real_website(link)
        kind, domain = kind_of(website), own_domain(website)
        if website != link or kind is not WebsiteKind.OWN or not domain:
            _set(database, id_, website, kind, domain)
        if website and domain and (it := Tenant(name, website, domain, phone, street)).is_guest:
            shared |= {domain} if it.is_unrelated_to(first_guests.setdefault(domain, it)) else set()
    for domain in shared:
        _run(database, "INSERT INTO shared_domains VALUES (?)", domain)
        query = "SELECT id, name, website FROM companies WHERE domain = ?"
        for id_, name, website in _run(database, query, domain).fetchall():
            if (tenant := Tenant(name, website, domain, None, None)).is_guest:
                _set(database, id_, website, tenant.kind_if_shared, None)


def _with_websites(database: Database) -> Iterator[Any]:
    query = (
        "SELECT id, name, website, phone, street FROM companies "
        "WHERE id > ? AND website IS NOT NULL ORDER BY id LIMIT ?"
    )
    last = 0
    while rows := _run(database, query, last, BATCH).fetchall():
        yield from rows
        last = rows[-1][0]


def _set(
    database: Database, id_: int, website: str | None, kind: str | None, domain: str | None
) -> None:
    query = "UPDATE companies SET website = ?, website_kind = ?, domain = ? WHERE id = ?"
    _run(database, query, website, kind and str(kind), domain, id_)


def _run(database: Database, query: str, *values: object) -> Any:
    return database.execute_sql(query.replace("?", database.param), values)
