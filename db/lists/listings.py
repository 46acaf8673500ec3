"""The listings among which one list is chosen."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from scrape_yp.db.engine.connection import Database
from scrape_yp.db.engine.dialect import one_of
from scrape_yp.db.engine.statement import Statement
from scrape_yp.db.models import CompanyRow, Sighting


class Listings:
    """The listings that these searches found (None means any), and that meet `within`."""

    def __init__(self, database: Database, search_ids: Sequence[int] | None, *within: Any) -> None:
        self.database = database
        self._where = list(within)
        if search_ids is not None:
            found = Sighting.select(Sighting.ypid).where(one_of(Sighting.target_id, search_ids))
            self._where.append(CompanyRow.ypid.in_(found))

    @classmethod
    def with_ids(cls, database: Database, ids: Sequence[int]) -> Self:
        return cls(database, None, one_of(CompanyRow.id, ids))

    @property
    def is_everything(self) -> bool:
        return not self._where

    def stream(self, query: Any, **values: object) -> Iterator[Any]:
        """Run a query of `CompanyRow` on these listings alone."""
        statement = Statement(query.where(*self._where) if self._where else query)
        return self.database.stream(statement, **values)
