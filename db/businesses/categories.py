"""The categories that stored businesses are listed under."""

import collections

from peewee import SQL, fn

from scrape_yp.db.businesses.companies import newest_id, read_list
from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.statement import Parameter, Statement
from scrape_yp.db.models import CompanyRow

_LISTS = Statement(
    CompanyRow.select(CompanyRow.categories, fn.COUNT(SQL("*")))
    .where(CompanyRow.categories.is_null(False), CompanyRow.id > Parameter("after"))
    .group_by(CompanyRow.categories)
)


def seen(database: Database, newest: int | None = None) -> collections.Counter[str]:
    """How many businesses, of all or of the `newest`, have each."""
    after = 0 if newest is None else newest_id(database) - newest
    counts: collections.Counter[str] = collections.Counter()
    for names, count in database.stream(_LISTS, after=after):
        counts.update(dict.fromkeys(read_list(names), count))
    return counts
