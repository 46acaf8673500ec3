"""Queries that peewee builds once and that then run many times.

Building the SQL is nine tenths of the cost of a page's upserts, and all of it would be spent
under the write lock.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

import peewee


class Slot(peewee.ColumnBase):
    """A named place for a value that is given when the statement runs."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    def __sql__(self, ctx: peewee.Context) -> Any:
        return ctx.value(_Named(self.name), converter=False)


class _Named:
    def __init__(self, name: str) -> None:
        self.name = name


class Statement:
    def __init__(self, query: peewee.Node) -> None:
        self._query = query
        self._compiled: tuple[str, list[object]] | None = None

    def sql(self, database: peewee.Database) -> str:
        if self._compiled is None:
            self._compiled = database.get_sql_context().sql(self._query).query()
        return self._compiled[0]

    def parameters(self, values: Mapping[str, object]) -> list[object]:
        """The values in the order of `sql`, which must have been called."""
        assert self._compiled is not None
        return [values[p.name] if isinstance(p, _Named) else p for p in self._compiled[1]]


def slots(*names: str) -> dict[str, Slot]:
    """Each column takes the value of its own name."""
    return {name: Slot(name) for name in names}


def columns(model: type[peewee.Model], record: type[Any]) -> list[peewee.Field]:
    """The model's columns that fill the dataclass `record`, in order."""
    return [getattr(model, field.name) for field in fields(record)]


def among(column: peewee.ColumnBase, name: str) -> peewee.Expression:
    """`column IN` a list of any length, which is passed through `packed`."""
    members = peewee.NodeList((peewee.SQL("SELECT value FROM"), peewee.fn.json_each(Slot(name))))
    return column.in_(peewee.EnclosedNodeList([members]))


def packed(values: Iterable[object]) -> str:
    return json.dumps(list(values))
