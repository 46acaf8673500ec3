import itertools
import os
from pathlib import Path

import pytest

from scrape_yp.leads.company import Company
from scrape_yp.places import zips
from scrape_yp.practice.overture import PracticeStore, row_of, table_of
from tests.lists.conftest import server, town, web  # noqa: F401

OVERTURE = ("--source", "overture")
BOTH = ("--source", "yellowpages,overture")
ACME = ("-c", "plumbers", "-l", "Austin, TX", "--job", "acme")

_numbers = itertools.count(1)


@pytest.fixture
def store(program):
    with PracticeStore() as running:
        program.settings["overture_url"] = running.catalogue
        yield running


@pytest.fixture
def sample():
    if not os.environ.get("SAVED_OVERTURE"):
        pytest.skip("SAVED_OVERTURE does not name a folder with a real extract")
    return Path(os.environ["SAVED_OVERTURE"], "boulder.parquet")


def place(name, code="78701", trade="plumbers", columns=None, **fields):
    """A row. It has an id, a phone and a street of its own, unless it is given them."""
    entry, number = zips.of_code(code), next(_numbers)
    usual = {
        "ypid": f"id-{number}", "phone": f"+1512{number + 2000000}", "street": f"{number} Oak St",
        "city": entry.town, "state": entry.state, "zip": code, "latitude": entry.latitude,
        "longitude": entry.longitude, "confidence": 0.9,
    }  # fmt: skip
    return row_of(Company(name=name, **usual | fields), trade, **columns or {})


def places(count, code="78701", trade="plumbers"):
    return [place(f"{trade} {code} {n}", code, trade) for n in range(count)]


def publish(store, *rows, rows_a_group=5):
    return store.publish(table_of(rows), rows_a_group=rows_a_group)


def names(program, *flags):
    return sorted(row["name"] for row in program.exported(*flags))


def names_of(rows):
    return sorted(row["names"]["primary"] for row in rows)


def stretches(store):
    """The ranges of files of places that were asked for."""
    asked = (r.headers.get("range", "") for r in store.requests if "type=place" in r.path)
    return [tuple(map(int, each.removeprefix("bytes=").split("-"))) for each in asked]
