"""Queries that peewee builds once and that then run many times.

Building the SQL is nine tenths of the cost of a page's upserts, and all of it would be spent
under the write lock.
"""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

import peewee
from msgspec import Struct


class Parameter(peewee.ColumnBase):
    """A named place for a value that is given when the statement runs."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    def __sql__(self, ctx: peewee.Context) -> Any:
        return ctx.value(_Named(self.name), converter=False)


class _Named(Struct, frozen=True):
    name: str


class Compiled:
    def __init__(self, sql: str, template: list[object]) -> None:
        self.sql = sql
        self._constants = {n: p for n, p in enumerate(template) if not isinstance(p, _Named)}
        keys = [p.name if isinstance(p, _Named) else n for n, p in enumerate(template)]
        self._pick = itemgetter(*keys) if len(keys) > 1 else lambda given: [given[k] for k in keys]

    def parameters(self, values: Mapping[str, object]) -> Sequence[object]:
        given: Mapping[Any, object] = {**self._constants, **values} if self._constants else values
        return self._pick(given)


class Statement:
    def __init__(self, query: peewee.Node) -> None:
        self._query = query
        self._compiled: dict[type, Compiled] = {}

    def compiled(self, engine: peewee.Database) -> Compiled:
        if type(engine) not in self._compiled:
            context = engine.get_sql_context(postgres=isinstance(engine, peewee.PostgresqlDatabase))
            self._compiled[type(engine)] = Compiled(*context.sql(self._query).query())
        return self._compiled[type(engine)]


def parameters(*names: str) -> dict[str, Parameter]:
    """For each column, a `Parameter` of the same name."""
    return {name: Parameter(name) for name in names}


def upsert(model: type[peewee.Model], *, adding: bool = False) -> Statement:
    """Inserts a whole row. If its key is taken, the other values replace, or add to, the old."""
    fields, keys = model._meta.fields, [key.name for key in model._meta.get_primary_keys()]
    update = {name: getattr(peewee.EXCLUDED, name) for name in fields if name not in keys}
    if adding:
        update = {name: fields[name] + value for name, value in update.items()}
    query = model.insert(**parameters(*fields))
    return Statement(query.on_conflict(conflict_target=[fields[k] for k in keys], update=update))


def columns(model: type[peewee.Model], record: type[Any]) -> list[peewee.Field]:
    """The model's columns that fill `record`, a dataclass or a struct, in order."""
    return [getattr(model, name) for name in record.__match_args__]
