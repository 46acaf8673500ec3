"""The orders in which a list can be put. A business that lacks the value comes last."""

import math
import re
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

from scrape_yp.leads.company import Company
from scrape_yp.leads.lead import miles_from
from scrape_yp.places.areas import Point

NEWEST, OLDEST, MILES, NAME = "newest", "oldest", "miles", "name"

_ACCENTS = re.compile("[\u0300-\u036f]")
_PLACE = ("street", "city", "state", "zip")


class Order(NamedTuple):
    fields: tuple[str, ...]  # the fields that `key` reads, besides the name
    key: Callable[[Company, Point | None], Any]


def _plain(text: str) -> str:
    """The text without accents or capitals, so that Ángel sorts beside Angel and not after Zack."""
    bare = text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return bare.casefold()


def _by_miles(company: Company, centre: Point | None) -> tuple[float, str]:
    miles = miles_from(centre, company)
    return math.inf if miles is None else miles, _plain(company.name)


def _by_town(company: Company, _: Point | None) -> tuple[object, ...]:
    town = company.city or ""
    return not town, company.state or "", _plain(town), _plain(company.name)


def _highest_first(field: str) -> Order:
    return Order((field,), lambda company, _: -(getattr(company, field) or 0))


BY_VALUE = {
    NAME: Order((), lambda company, _: _plain(company.name)),
    MILES: Order((*_PLACE, "latitude", "longitude"), _by_miles),
    "town": Order(_PLACE, _by_town),
    "rating": _highest_first("rating"),
    "reviews": _highest_first("review_count"),
    "years": _highest_first("years_in_business"),
}
ORDERS = (*BY_VALUE, NEWEST, OLDEST)
