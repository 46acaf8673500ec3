"""Each business's contacts, sorted by where they came from. No exported value changes.

Until now a row did not say which of its contacts its website had given. Those that came from a
website that had moved were never held against the listing, so a new visit is queued to judge them.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from peewee import Database
from playhouse.migrate import SchemaMigrator

from scrape_yp.leads.websites import link_key

Json = dict[str, Any]

STEPS = ["ALTER TABLE companies ADD finding TEXT", "ALTER TABLE companies ADD other_contacts TEXT"]
BATCH = 5000
# A row's lists of contacts, and their names in a finding.
LISTS = {"emails": "emails", "extra_phones": "phones", "social_links": "social_links"}
CONTACTS = ("phone", "fax", "website", "emails", "extra_phones")
ONLY_ON_PAGES = (*LISTS, "payment_methods", "services", "fax", "latitude", "longitude")
JSON_COLUMNS = (*LISTS, "payment_methods", "services", "shown", "changes")
COLUMNS = (
    "id", "phone", "website", "website_kind", "website_status", "email_source", "yp_url",
    "detailed_at", "shown", "changes", *ONLY_ON_PAGES,
)  # fmt: skip
VISIT_AGAIN = (
    "UPDATE yp_targets SET status = 'PLANNED', outcome = NULL, finished_at = NULL, lap = lap + 1, "
    "page_current = 0, failures = 0, attempts = 0, crashes = 0, refreshed_at = NULL "
    "WHERE path = ? AND kind = 'website' AND status = 'DONE'"
)


def up(migrator: SchemaMigrator, database: Database) -> None:
    for step in STEPS:
        database.execute_sql(step)
    for url, stored in _batched(database, "url, finding", "websites", "TRUE", ""):
        found = _finding(url, json.loads(stored))
        _run(database, "UPDATE websites SET finding = ? WHERE url = ?", json.dumps(found), url)
        if found["is_doubted"]:
            _run(database, VISIT_AGAIN, url)
    concerned = ("detailed_at", "website_status", "changes", *LISTS)
    where = " OR ".join(f"{name} IS NOT NULL" for name in concerned)
    for values in _batched(database, ", ".join(COLUMNS), "companies", where, 0):
        row = dict(zip(COLUMNS, values, strict=True))
        row |= {name: json.loads(row[name] or "[]") for name in JSON_COLUMNS}
        _sort_contacts(database, row)


def _finding(url: str, found: Json) -> Json:
    moved = re.match(r"it has moved to ([^\s;]+)", found.get("note") or "")
    # Or from the home page, which stood in for a listed page that was missing.
    site, _, path = link_key(url).partition("/")
    sources = [link_key(address["source"]) for address in found["addresses"]]
    is_elsewhere = any(not source.startswith(f"{site}/{path}".rstrip("/")) for source in sources)
    has_contacts = bool(sources or found["phones"])
    return found | {
        "link": url,
        "forwards": [f"http://{moved[1]}"] if moved else [],
        "needs_agreement": has_contacts or found["status"] == "parked",
        "is_doubted": is_elsewhere or bool(moved and (has_contacts or found["social_links"])),
    }


def _sort_contacts(database: Database, row: Json) -> None:
    found, shown = _from_its_website(database, row), row["shown"] or {}
    given = {**found, "emails": [address["email"] for address in found.get("addresses", ())]}
    if row["detailed_at"] and not shown.get("page"):  # an earlier release did not keep the page
        shown["page"] = _page(row, given)
    page = shown.get("page") or {}
    # The rest came from a link that the business no longer has, and goes when it is next seen.
    rest = {
        theirs: [v for v in row[name] if v not in (*page.get(name, ()), *given.get(theirs, ()))]
        for name, theirs in LISTS.items()
    }
    if any(rest.values()):
        source = row["email_source"] or ""
        former = [{"email": email, "source": source} for email in rest.pop("emails")]
        found = {name: [*given.get(name, ()), *values] for name, values in rest.items()} | {
            "status": "live",
            "addresses": [*given.get("addresses", ()), *former],
        }
    ever = [change["old"] for change in row["changes"] if change["field"] in CONTACTS]
    ever += [(each or {}).get(name) for each in shown.values() for name in CONTACTS]
    now = _flat([row[name] for name in CONTACTS])
    others = [each for each in _flat([*ever, given.get("forwards")]) if each not in now]
    _run(
        database,
        "UPDATE companies SET finding = ?, shown = ?, other_contacts = ? WHERE id = ?",
        *(json.dumps(value) if value else None for value in (found, shown, others)),
        row["id"],
    )


def _from_its_website(database: Database, row: Json) -> Json:
    """Under the link's present spelling, and any earlier ones."""
    if row["website_kind"] != "own":
        return {}
    former = [change["old"] for change in row["changes"] if change["field"] == "website"]
    links = [
        link
        for link in _flat([row["website"], *former])
        if link_key(link) == link_key(row["website"])
    ]
    query = "SELECT finding FROM websites WHERE url = ?"
    stored = [json.loads(found) for link in links for (found,) in _run(database, query, link)]
    if not stored:
        return {}
    addresses = {each["email"]: each for found in stored for each in found["addresses"]}
    kept = [address for email, address in addresses.items() if email in row["emails"]]
    return {**stored[0], "addresses": kept}


def _page(row: Json, given: Json) -> Json:
    """The values that no card can have given, less those that the website gave."""
    own = row["emails"][:1] if row["email_source"] == row["yp_url"] else []
    page = {name: row[name] for name in (*ONLY_ON_PAGES, "yp_url")} | {"ypid": "", "name": ""}
    for name, theirs in LISTS.items():
        page[name] = [
            each for each in row[name] if each in own or each not in given.get(theirs, ())
        ]
    return page | {"email_source": row["yp_url"] if page["emails"] else None}


def _flat(values: list[Any]) -> list[str]:
    lists = (value if isinstance(value, list) else [value] for value in values)
    return list(dict.fromkeys(each for values in lists for each in values if each))


def _batched(database: Database, columns: str, table: str, where: str, last: Any) -> Iterator[Any]:
    """In the order of the first column, from the value after `last`."""
    key = columns.partition(",")[0]
    query = f"SELECT {columns} FROM {table} WHERE {key} > ? AND ({where}) ORDER BY {key} LIMIT ?"
    while rows := _run(database, query, last, BATCH).fetchall():
        yield from rows
        last = rows[-1][0]


def _run(database: Database, query: str, *values: object) -> Any:
    return database.execute_sql(query.replace("?", database.param), values)
