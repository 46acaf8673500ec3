"""What a column can declare about itself. The columns are the fields of `Company` and `Lead`.

A field's type says whether it is a list, a boolean or a number, and how it is stored. Anything else
that is special about it is in a `Column`, as in `fax: Annotated[str | None, Column(Kind.PHONE)]`.
"""

from collections.abc import Iterator, Mapping
from enum import Enum, Flag, auto
from types import UnionType
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import replace


class Kind(Enum):
    """How a spreadsheet shows the value."""

    PLAIN = auto()
    CODE = auto()  # digits that must stay text, or editing a ZIP would drop its zero
    COUNT = auto()
    DECIMAL = auto()  # with one digit after the point
    PHONE = auto()
    LINK = auto()
    TIME = auto()


class Page(Flag):
    """The pages that show a value. A difference on one of them is recorded as a change."""

    NONE = 0
    CARD = auto()  # in the results of a search
    DETAIL = auto()  # the business's own page on the directory
    WEBSITE = auto()
    PART_OF_CARD = auto()  # a card shows only what suits the search, so differences mean nothing


class Merged(Enum):
    """Which value a row shows when it stands for several listings."""

    FIRST = auto()  # the first that is not blank
    ALL = auto()
    HIGHEST = auto()
    ADDRESS = auto()  # that of the listing with the fullest street address


class Column(Struct, frozen=True):
    kind: Kind = Kind.PLAIN
    width: float = 0  # characters in a workbook, where it is never narrower than its heading
    after: str | None = None  # in a file it follows this column, if not the previous field
    on: Page = Page.NONE
    merged: Merged = Merged.FIRST
    goes_with: str | None = None  # the column that it describes, and is always taken together with
    from_visit: str | None = None  # the field of `Finding` that alone fills it
    drifts: bool = False  # it keeps changing, as a count does, so only its removal is recorded
    holds: type = str  # set from the field's type: str, int, float, bool, or tuple for a list


def declared(record: type) -> dict[str, Column]:
    """The fields of `record`, and then those of its properties that return an `Annotated` type."""
    hints = get_type_hints(record, include_extras=True)
    for name, member in vars(record).items():
        if isinstance(member, property):
            hint = get_type_hints(member.fget, include_extras=True)["return"]
            if get_origin(hint) is Annotated:
                hints[name] = hint
    return {name: _column(hint) for name, hint in hints.items()}


def in_order(columns: Mapping[str, Column], after: str | None = None) -> Iterator[str]:
    for name, column in columns.items():
        if column.after == after:
            yield name
            yield from in_order(columns, name)


def _column(hint: Any) -> Column:
    column = Column()
    if get_origin(hint) is Annotated:
        hint, column = get_args(hint)
    holds = get_args(hint)[0] if isinstance(hint, UnionType) else get_origin(hint) or hint
    return replace(column, holds=holds)
