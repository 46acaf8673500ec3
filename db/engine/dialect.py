"""Every place where the SQL of SQLite and that of PostgreSQL differ."""

from collections.abc import Sequence
from typing import Any

from peewee import SQL, ColumnBase, Context, EnclosedNodeList, Expression, Node, NodeList, Value, fn

from scrape_yp.db.engine.statement import Parameter


class _Either(ColumnBase):
    def __init__(self, sqlite: Node, postgres: Node) -> None:
        super().__init__()
        self._sqlite, self._postgres = sqlite, postgres

    def __sql__(self, ctx: Context) -> Any:
        return ctx.sql(self._postgres if ctx.state.postgres else self._sqlite)


def among(column: ColumnBase, name: str) -> ColumnBase:
    """`column IN` the list, of any length, in the parameter `name`."""
    return _among(column, Parameter(name))


def one_of(column: ColumnBase, values: Sequence[str] | Sequence[int]) -> ColumnBase:
    """Like `among`, for a list that is known when the query is built."""
    constant = Value(list(values), converter=False, unpack=False)
    return _among(column, constant)


def _among(column: ColumnBase, values: Node) -> ColumnBase:
    members = NodeList((SQL("SELECT value FROM"), fn.json_each(values)))
    return _Either(column.in_(EnclosedNodeList([members])), Expression(column, "=", fn.ANY(values)))


def greatest(*values: object) -> ColumnBase:
    return _Either(fn.MAX(*values), fn.GREATEST(*values))


def least(*values: object) -> ColumnBase:
    return _Either(fn.MIN(*values), fn.LEAST(*values))


def has_letters(text: ColumnBase, classes: str) -> ColumnBase:
    """Whether `text` contains a run of characters that fits `classes`, such as [Aa][Bb]."""
    return _Either(Expression(text, "GLOB", f"*{classes}*"), Expression(text, "~", classes))


def json_list(value: ColumnBase) -> ColumnBase:
    """An aggregate: the values as the text of a JSON array."""
    return _Either(fn.json_group_array(value), fn.COALESCE(fn.json_agg(value).cast("text"), "[]"))


def new_id(highest_ever: ColumnBase) -> ColumnBase:
    """The id for an insert. Left to itself, SQLite gives a deleted row's id out again."""
    return _Either(highest_ever + 1, SQL("DEFAULT"))


def locking(query: Any, *, skip_locked: bool = False) -> Node:
    """A SELECT that locks its rows until the commit. SQLite has one writer, so it needs no lock."""
    return _Either(query, query.for_update(skip_locked=skip_locked))
