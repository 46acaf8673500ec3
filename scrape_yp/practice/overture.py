"""A made-up store of places on a loopback port, laid out as Overture's is."""

import json
import random
import re
import time
import uuid
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import pyarrow
from msgspec.structs import replace
from pyarrow import compute, parquet

from scrape_yp.db.records import FollowUp, Search
from scrape_yp.leads.company import OVERTURE, Company
from scrape_yp.places import zips
from scrape_yp.places.place_names import place_of
from scrape_yp.practice.directory import Directory, invent
from scrape_yp.practice.pages import Reply
from scrape_yp.practice.site import Exchange, Server
from scrape_yp.sources.overture import trades

Row = dict[str, Any]

_LICENCE = "CDLA-Permissive-2.0"
_ALSO_LISTED, _WITH_EMAIL = 0.6, 0.5  # shares. The second is as in a real extract
_ONLY_HERE = 9 * 10**11  # added to a business's number, to make one that the directory lacks
_SPARE_PHONE = "+19725550100"  # in an area code that no other made-up business has

_TEXT, _NUMBER = pyarrow.string(), pyarrow.float64()
_TEXTS, _NAMES = pyarrow.list_(_TEXT), pyarrow.struct({"primary": _TEXT})
_BOUNDS = ("xmin", "ymin", "xmax", "ymax")
_ADDRESS = dict.fromkeys(("freeform", "locality", "postcode", "region", "country"), _TEXT)
SCHEMA = pyarrow.schema(
    {
        "id": _TEXT,
        "geometry": pyarrow.binary(),
        "confidence": _NUMBER,
        **dict.fromkeys(("websites", "emails", "socials", "phones"), _TEXTS),
        "brand": pyarrow.struct({"wikidata": _TEXT, "names": _NAMES}),
        "addresses": pyarrow.list_(pyarrow.struct(_ADDRESS)),
        "names": _NAMES,
        "sources": pyarrow.list_(pyarrow.struct({"dataset": _TEXT, "license": _TEXT})),
        "operating_status": _TEXT,
        "taxonomy": pyarrow.struct({"primary": _TEXT, "hierarchy": _TEXTS}),
        "bbox": pyarrow.struct(dict.fromkeys(_BOUNDS, _NUMBER)),
    }
)


class PracticeStore(Server):
    """`files` has what it serves, by path. Every answer takes at least `delay` seconds."""

    def __init__(self, delay: float = 0) -> None:
        super().__init__()
        self.catalogue = f"{self.url}/catalog.json"
        self.files: dict[str, bytes] = {}
        self._delay, self._releases = delay, 0

    def publish(self, *tables: Any, rows_a_group: int = 50) -> str:
        """Replace all that it has with a new release of a file for each table. Returns its name."""
        self._releases += 1
        release = f"2026-12-16.{self._releases}"
        paths = [f"/{release}/theme=places/type=place/part-{n}.parquet" for n in range(len(tables))]
        index = [
            {
                "collection": "place",
                "bbox": _bounds_of(table),
                "assets": {"aws": {"href": self.url + path}},
            }
            for path, table in zip(paths, tables, strict=True)
        ]
        self.files = {
            "/catalog.json": json.dumps({"latest": release}).encode(),
            f"/{release}/collections.parquet": as_parquet(pyarrow.Table.from_pylist(index)),
            **{p: as_parquet(table, rows_a_group) for p, table in zip(paths, tables, strict=True)},
        }
        return release

    def respond(self, exchange: Exchange) -> Reply:
        time.sleep(self._delay)
        if (content := self.files.get(exchange.path)) is None:
            return Reply(404, b"<Error><Code>NoSuchKey</Code></Error>")
        headers = {"Content-Type": "application/octet-stream"}
        if not (asked := re.fullmatch(r"bytes=(\d+)-(\d+)", exchange.headers.get("Range", ""))):
            return Reply(200, content, headers)
        part = content[(start := int(asked[1])) : int(asked[2]) + 1]
        headers["Content-Range"] = f"bytes {start}-{start + len(part) - 1}/{len(content)}"
        return Reply(206, part, headers)


class Places:
    """What the store knows of a directory's towns: most of its businesses, and some others."""

    def __init__(self, directory: Directory) -> None:
        self._directory = directory

    def table(self, searches: Iterable[Search]) -> Any:
        rows = (row_of(it, trade) for trade, it in self._businesses(searches).values())
        return table_of(rows)

    def truth(
        self, searches: Iterable[Search], lookups: Collection[FollowUp]
    ) -> dict[str, Company]:
        """What a crawl of these searches must end up with."""
        websites = self._directory.websites if FollowUp.WEBSITES in lookups else None
        stored = {}
        for ypid, (_, business) in self._businesses(searches).items():
            visited = websites.visited(replace(business, ypid=ypid)) if websites else business
            stored[business.ypid] = replace(visited, ypid=business.ypid)
        return stored

    def twins_with_an_email(self, searches: Iterable[Search]) -> set[str]:
        """The directory's ypids of the businesses for which Overture has an e-mail address."""
        return {ypid for ypid, (_, it) in self._businesses(searches).items() if it.emails}

    def _businesses(self, searches: Iterable[Search]) -> dict[str, tuple[str, Company]]:
        """Each place and its trade, by the ypid that it has, or would have, on the directory."""
        directory, found = self._directory, {}
        for search in searches:
            town = place_of(search.place)
            for ypid in directory.results(search.path):
                business, dice = directory.business(ypid), random.Random(f"overture {ypid}")
                if not business or business.city != town.city:
                    continue
                if dice.random() > _ALSO_LISTED:
                    other = invent(str(_ONLY_HERE + int(ypid)), search.category, town)
                    # With the same phone as well as the same street, it would rightly be merged.
                    phone = _SPARE_PHONE if other.phone == business.phone else other.phone
                    name = f"Only {other.name}"
                    other = replace(other, name=name, phone=phone, street=business.street)
                    business = directory.websites.hosting(other) if directory.websites else other
                place = _as_a_place(business, search, has_email=dice.random() < _WITH_EMAIL)
                found[business.ypid] = search.category, place
        return found


def row_of(business: Company, trade: str, **others: Any) -> Row:
    """The business as a row of Overture's table. `others` replace whole columns."""
    category = _category(trade)
    address = business.street, business.city, business.zip, business.state, "US"
    position = (business.longitude, business.latitude) * 2
    return {
        "id": business.ypid.removeprefix(f"{OVERTURE}:"),
        "confidence": business.confidence,
        "names": {"primary": business.name},
        "phones": [business.phone] if business.phone else None,
        "websites": [business.website] if business.website else None,
        "emails": list(business.emails),
        "addresses": [dict(zip(_ADDRESS, address, strict=True))],
        "sources": [{"dataset": "made up", "license": _LICENCE}],
        "taxonomy": {"primary": category, "hierarchy": ["services_and_business", category]},
        "bbox": dict(zip(_BOUNDS, position, strict=True)),
        **others,
    }


def table_of(rows: Iterable[Row]) -> Any:
    """The rows as a table, sorted by location as Overture's are."""
    ordered = sorted(rows, key=lambda row: (round(row["bbox"]["ymin"], 1), row["bbox"]["xmin"]))
    return pyarrow.Table.from_pylist(ordered, SCHEMA)


def as_parquet(table: Any, rows_a_group: int | None = None) -> bytes:
    sink = pyarrow.BufferOutputStream()
    parquet.write_table(table, sink, row_group_size=rows_a_group, compression="zstd")
    return bytes(sink.getvalue())


def separate_trades(count: int) -> list[str]:
    """Up to `count` of Overture's names for trades, none of which includes another."""
    names = [name for name in trades.own_names() if trades.names_for(name) == {name}]
    return [name.replace("_", " ") for name in names if name != "services_and_business"][:count]


def _as_a_place(business: Company, search: Search, *, has_email: bool) -> Company:
    dice, town = random.Random(f"place {business.ypid}"), place_of(search.place)
    ours = zips.gazetteer(town.state).zips_of(town.city)
    entry = next((each for each in ours if each.code == business.zip), dice.choice(ours))
    emails = business.emails[:has_email]
    return Company(
        f"{OVERTURE}:{uuid.UUID(int=dice.getrandbits(128))}",
        business.name,
        business.phone,
        business.street,
        town.city,
        town.state,
        entry.code if entry.code == business.zip else None,
        website=business.website,
        domain=business.domain,
        website_kind=business.website_kind,
        emails=emails,
        email_source=OVERTURE if emails else None,
        categories=(trades.in_words(_category(search.category)),),
        latitude=entry.latitude,
        longitude=entry.longitude,
        confidence=round(dice.uniform(0.3, 1), 2),
        licences=(f"{_LICENCE} (made up)",),
    )


def _category(trade: str) -> str:
    return min(trades.names_for(trade))


def _bounds_of(table: Any) -> Mapping[str, float]:
    ends: Sequence[Any] = (compute.min, compute.min, compute.max, compute.max)
    return {
        name: end(compute.struct_field(table["bbox"], name)).as_py()
        for name, end in zip(_BOUNDS, ends, strict=True)
    }
